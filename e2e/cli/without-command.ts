const SESSION = "It is about a browser's session. The command line has a key.";

/** The operations of the admin API that no command uses, each with the reason. `~` is the path of a workspace. */
export const WITHOUT_COMMAND = {
  'GET /api/v1/session': SESSION,
  'POST /api/v1/session': SESSION,
  'DELETE /api/v1/session': SESSION,
  'POST /api/v1/session/link': SESSION,
  'PUT /api/v1/session/password': SESSION,
  'POST /api/v1/session/second-factor': SESSION,
  'POST /api/v1/session/second-factor/confirm': SESSION,
  'POST /api/v1/session/second-factor/recovery-codes': SESSION,
  'DELETE /api/v1/session/second-factor': SESSION,
  'GET /api/v1/session/methods': SESSION,
  'POST /api/v1/invitations/inspect': SESSION,
  'POST /api/v1/invitations/accept': SESSION,
  'GET /api/v1/oauth/callback': 'An authorization server sends the browser there, after "connect".',
  'GET /healthz': 'It is for a supervisor. "doctor" asks /readyz, which says more.',
  'POST ~/calls': 'It calls as the person in a browser. "call" goes to the edge, as an agent does.',
  'GET ~/calls/{id}': 'It collects such a call.',
  'GET ~/live': 'It tells an open page to read again. "audit tail" follows what happens.',
  'GET /api/v1/providers': '"providers" lists these, together with those of the workspace.',
  'POST ~/agents/{name}/keys': '"keys create" issues the same key, by the route for all kinds.',
};
