import { visit } from '#testing/connecting';
import { IdentityProvider } from '#testing/identity-provider';
import { serveOnLoopback } from '#testing/loopback-server';
import { OAuthUpstream } from '#testing/oauth-upstream';
import { PlatformClient } from '#testing/platform-client';
import { ProviderMock } from '#testing/provider-mock';
import { SlackMock } from '#testing/slack-mock';
import { PASSWORD } from '#testing/test-person';
import { until } from '#testing/until';
import { assembleCast, signInAgain } from './access/cast.js';
import { send, servedRoutes } from './access/routes.js';
import { addSecondFactor, codeOf, sendTo } from './sign-in/authenticator.js';

const operator = ['adminKey'];
const admins = ['admin', 'managementKey', ...operator];
const managers = ['powerUser', ...admins];
const theMember = ['member', 'membersManagementKey'];
const insiders = [...theMember, ...managers];
/** Those who stand for a person of the workspace. */
const people = [...theMember, 'powerUser', 'admin'];
const auditors = ['auditor', 'auditorsManagementKey'];
const signedIn = ['member', 'auditor', 'powerUser', 'admin', 'foreignAdmin'];
const everyManagementCredential = [...insiders, 'foreignAdmin', 'foreignManagementKey'];
const platforms = ['platformKey', 'decidingPlatformKey'];
const callers = ['agentKey', 'webhookKey', 'personalKey', ...platforms];
const anyone = 'anyone';

let cast, slack, sink, oauthUpstream, identityProvider, providerMock;
let count = 0;
const fresh = () => `new-${++count}`;
const freshEmail = () => `${fresh()}@example.com`;
const api = (route, body, by = 'adminKey') => cast.workspace.api(route, body, cast.actors[by].headers);
const emailOf = (actor) => cast.actors[actor].person.email;

const bank = () => ({ label: 'bank' });
const bot = () => ({ name: 'bot' });
const sending = (body, params) => () => ({ body, ...params });
const serverBody = () => ({ label: fresh(), url: cast.upstream.url });
// The test stack lets personal servers have this one name of loopback.
const personalBody = () => ({
  label: fresh(),
  url: `http://localhost:${cast.upstream.port}/mcp`,
  personal: true,
});
const rule = { connection: 'bank', target: 'tool:other', effect: 'block' };
const approve = { decision: 'approve' };
const identity = () => ({ issuer: 'https://issuer.example', subject: fresh(), audience: 'toolgate' });

/** Makes a target with the admin key, or as `by`, and keeps the one field that a path needs. */
const made = (field, route, body, by) => async () => ({ [field]: (await api(route, body(), by))[field] });
const withBody = (body, target) => async (actor) => ({ ...(await target(actor)), body });
const newServer = made('label', 'POST /servers', serverBody);
const signingServer = made('id', 'POST /servers', () => ({
  ...serverBody(),
  enabled: false,
  auth: { type: 'client_credentials', clientId: 'gate', clientAuth: 'private_key_jwt' },
}));
const hostedBody = () => ({ label: fresh(), command: 'npx', args: ['some-server'], enabled: false });
const hostedServer = made('label', 'POST /servers', hostedBody);
const newAgent = made('name', 'POST /agents', () => ({ name: fresh() }));
const newGroup = made('name', 'POST /groups', () => ({ name: fresh() }));
const newRule = made('id', 'POST /rules', () => rule);
const withSlack = async () => void (await api('PUT /slack', slack.settings));
const newSlackUser = () => ({ userId: `U00${++count}` });
const newSlackLink = async (person) => {
  await api(`PUT /slack/links/${person}`, newSlackUser());
  return { person };
};
const quota = () => ({ connection: 'bank', target: 'tool:other', limit: 5, window: 60, name: fresh() });
const inspection = () => ({
  connection: 'bank',
  target: 'tool:other',
  on: 'results',
  detect: ['card'],
  action: 'flag',
  name: fresh(),
});
const withService = () => ({ ...inspection(), detect: [{ url: sink.origin }] });
const newInspection = made('id', 'POST /inspections', inspection);
const newService = made('id', 'POST /inspections', withService);
const newQuota = made('id', 'POST /quotas', quota);
const newWebhook = made('id', 'POST /webhooks', () => ({ url: sink.origin, events: ['call-finished'] }));
const sinkBody = () => ({ type: 'http', url: sink.origin, from: 'now' });
/** A workspace can have only a few, so each takes the place of those before it. */
const withoutSinks = async () => {
  for (const { id } of (await api('GET /audit/sinks')).items) await api(`DELETE /audit/sinks/${id}`);
};
const newSink = () => withoutSinks().then(made('id', 'POST /audit/sinks', sinkBody));
const newPerson = async () => ({ person: (await api('POST /people', { email: freshEmail() })).email });
const newInvitation = () => api('POST /invitations', { email: freshEmail() });
const newToken = async () => new URL((await newInvitation()).url).hash.slice(1);
const membersRule = made('id', 'POST /rules', () => ({ ...rule, own: true }), 'member');
const membersServer = async () => {
  const { label } = await api('POST /servers', personalBody(), 'member');
  await api(`POST /servers/${label}/discover`, undefined, 'member');
  return { label };
};
const heldChange = (server, owner) => async () => {
  const { label } = await server();
  const name = fresh();
  cast.upstream.script.tools[name] = () => 'it ran';
  const { changes } = await api(`POST /servers/${label}/discover`, undefined, owner);
  return { label, body: { ids: [changes.find((change) => change.name === name).id] } };
};
const oauthServer = (grant) =>
  made('label', 'POST /servers', () => ({
    label: fresh(),
    url: oauthUpstream.url,
    auth: { type: 'oauth', grant },
    availability: 'everyone',
  }));
const answeredFlow = async (label, actor) => {
  const { authorizationUrl } = await api(`POST /servers/${label}/connect`, {}, actor);
  return (await fetch(authorizationUrl, { redirect: 'manual' })).headers.get('location');
};
const connectedServer = async () => {
  const { label } = await oauthServer('shared')();
  await visit(await answeredFlow(label));
  return { label };
};
const pendingCall = async (caller) => {
  const body = { tool: 'bank__audit', arguments: { n: fresh() }, async: true };
  const { text } = await send(cast, 'edge POST /v1/calls', cast.actors[caller].headers, { body });
  return { id: JSON.parse(text).approval.id };
};
const agentsCall = () => pendingCall('agentKey');
const recordedCall = async () => {
  await agentsCall();
  return { id: (await until(async () => (await api('GET /audit?kind=call&limit=1')).items[0])).id };
};
const membersCall = () => pendingCall('personalKey');
const removeSecondFactors = () => Promise.all(signedIn.map((actor) => withoutSecondFactor(actor)));
const withoutSecondFactor = (actor) =>
  sendTo(
    cast.workspace.stack,
    'DELETE /session/second-factor',
    { password: PASSWORD },
    cast.actors[actor].headers,
  );
const withSecondFactor = async (actor) => {
  await addSecondFactor({ workspace: cast.workspace, cookie: cast.actors[actor].headers.cookie });
  return { body: { password: PASSWORD } };
};
const begunSecondFactor = async (actor) => {
  const { body } = await sendTo(
    cast.workspace.stack,
    'POST /session/second-factor',
    { password: PASSWORD },
    cast.actors[actor].headers,
  );
  return { body: { code: codeOf(body.secret) } };
};
const lostSecondFactor = async () => {
  const person = await cast.workspace.invite('member');
  await addSecondFactor(person);
  return { person: person.email };
};
const newOperatorKey = async () => ({
  id: (
    await sendTo(
      cast.workspace.stack,
      'POST /operator-keys',
      { name: fresh() },
      cast.workspace.stack.adminKey,
    )
  ).body.id,
});
const ssoBody = () =>
  identityProvider.ssoSettings([{ providerGroup: 'staff', workspace: cast.workspace.id }]);
const withSso = async () => {
  await send(cast, 'admin PUT /api/v1/sso', cast.actors.adminKey.headers, { body: ssoBody() });
  return {};
};
const linkedPerson = async () => {
  await withSso();
  const email = freshEmail();
  identityProvider.people.set(email, { email, groups: ['staff'] });
  await identityProvider.signInToConsole(cast.workspace.stack.adminUrl, email);
  return { email };
};
const removedPerson = async () => {
  await withSso();
  const { person: email } = await newPerson();
  await api(`DELETE /people/${email}`);
  return { email };
};
const portableAgent = made('name', 'POST /agents', () => ({ name: fresh(), kind: 'portable' }), 'powerUser');
const mcp = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });
const newSession = (path) => async (caller) => {
  const { authorization, ...headers } = cast.actors[caller].headers;
  const label = path.includes('{label}') ? 'bank' : undefined;
  const { sessionId } = await cast.workspace.connect(authorization.split(' ')[1], { headers, label });
  return { label, headers: { 'mcp-session-id': sessionId } };
};

/** Managers manage a shared server, and only its owner a personal one. */
const serverRows = (route, body, shared = bank) => [
  [`${route}: shared`, managers, withBody(body, shared)],
  [`${route}: a member's`, theMember, withBody(body, membersServer)],
];

const tinyApi = { swagger: '2.0', host: 'api.example', paths: { '/things': { get: {} } } };
const providerBody = (id = fresh()) => ({
  id,
  name: id,
  hosts: ['api.example'],
  apiKey: {},
  scopes: {},
  endpoints: {},
});
const newProvider = made('id', 'POST /providers', providerBody);
const accountBody = (settings) => ({
  label: fresh(),
  provider: 'mock-gmail',
  auth: { type: 'oauth', clientId: 'app', clientSecret: 'secret' },
  ...settings,
});
const newAccount = made('label', 'POST /accounts', accountBody);
const heldOperation = async () => {
  const id = fresh();
  await api('POST /providers/import', { id, document: tinyApi, apiKey: {} });
  await api('POST /accounts', { label: id, provider: id, auth: { type: 'none' } });
  const { changes } = await api('POST /providers/import', {
    id,
    document: tinyApi,
    apiKey: {},
    name: 'Other',
  });
  return { id, label: id, body: { ids: [changes[0].id] } };
};
const connectedAccount = async () => {
  const { label } = await newAccount();
  await visit(await answeredFlow(label));
  return { label };
};
const accountRows = (route, body) => [
  [`${route}: shared`, managers, withBody(body, newAccount)],
  [
    `${route}: a member's`,
    theMember,
    withBody(
      body,
      made('label', 'POST /accounts', () => accountBody({ personal: true }), 'member'),
    ),
  ],
];

const ownCredentialRows = (kinds, bodyOf, type) => {
  const connection = made('label', `POST /${kinds}`, () => ({
    ...bodyOf(),
    auth: { type, grant: 'per_person' },
    availability: 'everyone',
  }));
  return [
    [`admin GET ~/${kinds}/{label}/credential`, people, connection],
    [`admin PUT ~/${kinds}/{label}/credential`, people, withBody({ token: 'my-own-token' }, connection)],
    [`admin DELETE ~/${kinds}/{label}/credential`, people, connection],
  ];
};

/** Each request is about a tool that has just been shaped. */
const shapeRows = (kinds, shared, membersOwn) => {
  const shaped = (connection, as) => async (actor) => {
    const [{ label }, name] = [await connection(actor), fresh()];
    await api(`PUT /${kinds}/${label}/tools/${name}?force=true`, { description: 'Shaped' }, as);
    return { label, name };
  };
  return [
    [`admin GET ~/${kinds}/{label}/shapes`],
    [`admin GET ~/${kinds}/{label}/tools/{name}`],
    [`admin PUT ~/${kinds}/{label}/tools/{name}`, {}],
    [`admin DELETE ~/${kinds}/{label}/tools/{name}`],
  ].flatMap(([route, body]) => [
    [`${route}: shared`, managers, withBody(body, shaped(shared))],
    [`${route}: a member's`, theMember, withBody(body, shaped(membersOwn, 'member'))],
  ]);
};

/** The same operation over HTTP and NATS. */
const platformRows = (http, subject, cases) =>
  [`edge ${http}`, `nats ~.${subject}`].flatMap((route) =>
    cases.map(([about, ...rest]) => [`${route}: ${about}`, ...rest]),
  );

/**
 * A row is `[route, who may, request?, options?]`; after ": " a route can name one of its cases.
 *
 * `request(actor)` makes a target that exists, and gives the path's placeholders, `body` and `headers`. Those who
 * may not are sent the request of the first who may, who sends it after them: so it was valid, and is not used up.
 *
 * - `shows`: an answer is a success only if it matches.
 * - `listsOwn`: a foreign key is rightly answered, with its own workspace's list, which must not match `shows`.
 * - `alsoOwn`: these are refused on a target of their own too.
 * - `isSpoiledByRefusal`: everybody gets a request of their own.
 * - `after`: mends what the row has broken.
 */
const table = [
  ['admin GET /healthz', anyone],
  ['admin GET /readyz', anyone],
  ['admin POST /api/v1/session', anyone, () => ({ body: { email: emailOf('member'), password: PASSWORD } })],
  ['admin GET /api/v1/session', signedIn],
  ['admin DELETE /api/v1/session', anyone, undefined, { after: signInAgain }],
  [
    'admin PUT /api/v1/session/password',
    signedIn,
    sending({ password: PASSWORD, newPassword: PASSWORD }),
    { after: signInAgain },
  ],
  ['admin POST /api/v1/session/second-factor', signedIn, sending({ password: PASSWORD })],
  [
    'admin POST /api/v1/session/second-factor/confirm',
    signedIn,
    begunSecondFactor,
    { after: removeSecondFactors },
  ],
  [
    'admin POST /api/v1/session/second-factor/recovery-codes',
    signedIn,
    withSecondFactor,
    { after: removeSecondFactors },
  ],
  ['admin DELETE /api/v1/session/second-factor', signedIn, withSecondFactor],
  ['admin DELETE ~/people/{person}/second-factor', operator, lostSecondFactor],
  ['admin GET /api/v1/operator-keys', operator],
  ['admin POST /api/v1/operator-keys', operator, sending({ name: 'CI' })],
  ['admin DELETE /api/v1/operator-keys/{id}', operator, newOperatorKey],
  ['admin POST /api/v1/invitations/inspect', anyone, async () => ({ body: { token: await newToken() } })],
  [
    'admin POST /api/v1/invitations/accept',
    anyone,
    async () => ({ body: { token: await newToken(), password: PASSWORD } }),
  ],

  ['admin GET /api/v1/session/methods', anyone],
  ['admin PUT /api/v1/sso', operator, () => ({ body: ssoBody() })],
  ['admin GET /api/v1/sso', operator, withSso],
  ['admin POST /api/v1/sso/preview', operator, sending({})],
  ['admin POST /api/v1/sso/test', operator, () => ({ body: ssoBody() })],
  ['admin DELETE /api/v1/sso/identities/{email}', operator, linkedPerson],
  ['admin GET ~/removals', admins],
  ['admin DELETE ~/removals/{email}', admins, removedPerson],
  ['admin DELETE /api/v1/sso', operator, withSso],

  ['admin POST /api/v1/signing-keys/rotate', operator, sending({ only: ['identity_assertions'] })],
  ['admin GET /api/v1/workspaces', operator],
  ['admin POST /api/v1/workspaces', operator, () => ({ body: { id: `${cast.workspace.id}-${fresh()}` } })],
  ['admin GET /api/v1/audit', operator],
  ['admin GET ~', insiders],
  ['admin PATCH ~', admins, sending({ name: 'Renamed' })],
  ['admin GET ~/nats-access', admins],

  ['admin GET ~/people', managers],
  ['admin POST ~/people', admins, () => ({ body: { email: freshEmail() } })],
  ['admin GET ~/people/{person}: oneself', people, () => ({ person: 'me' })],
  ['admin GET ~/people/{person}: another', managers, newPerson],
  ['admin PATCH ~/people/{person}: another', admins, withBody({ role: 'admin' }, newPerson)],
  ['admin PATCH ~/people/{person}: oneself', ['admin'], sending({ role: 'admin' }, { person: 'me' })],
  ['admin DELETE ~/people/{person}', admins, newPerson],
  ['admin DELETE ~/people/{person}/payloads', admins, newPerson],
  ['admin GET ~/people/{person}/servers: own', people, () => ({ person: 'me' })],
  ["admin GET ~/people/{person}/servers: another's", operator, newPerson],
  [
    'admin PUT ~/people/{person}/servers/{label}: own',
    people,
    sending({ on: true }, { person: 'me', ...bank() }),
  ],
  [
    "admin PUT ~/people/{person}/servers/{label}: another's",
    operator,
    async () => ({ ...(await newPerson()), ...bank(), body: { on: false } }),
  ],
  ['admin GET ~/people/{person}/agents: own', people, () => ({ person: 'me' })],
  ["admin GET ~/people/{person}/agents: another's", operator, newPerson],
  ['admin GET ~/invitations', admins],
  ['admin POST ~/invitations', admins, () => ({ body: { email: freshEmail(), role: 'admin' } })],
  [
    'admin POST ~/invitations: a password reset',
    operator,
    () => ({ body: { email: emailOf('member'), resetPassword: true } }),
  ],
  ['admin DELETE ~/invitations/{id}', admins, newInvitation],
  ['admin GET ~/groups', managers],
  ['admin POST ~/groups', admins, () => ({ body: { name: fresh() } })],
  ['admin PATCH ~/groups/{name}', managers, withBody({ servers: ['bank'] }, newGroup)],
  ['admin GET ~/groups/{name}/uses', admins, newGroup],
  ['admin DELETE ~/groups/{name}', admins, newGroup],

  ['admin GET ~/servers', insiders],
  ['admin POST ~/servers: shared', managers, () => ({ body: serverBody() })],
  ['admin POST ~/servers: personal', people, () => ({ body: personalBody() })],
  ['admin POST ~/servers: hosted', admins, () => ({ body: hostedBody() })],
  [
    'admin PATCH ~/servers/{label}: hosted',
    admins,
    withBody({ allowedHosts: ['example.com'] }, hostedServer),
  ],
  ['admin DELETE ~/servers/{label}: hosted', admins, hostedServer],
  ['admin GET ~/hosting', admins],
  ['admin GET ~/servers/{label}/logs', admins, hostedServer],
  ['admin POST ~/servers/{label}/upgrade', admins, hostedServer],
  ['admin DELETE ~/servers/{label}/homes', admins, hostedServer],
  ...serverRows('admin GET ~/servers/{label}'),
  ...serverRows('admin PATCH ~/servers/{label}', { description: 'Changed' }),
  ...serverRows('admin DELETE ~/servers/{label}', undefined, newServer),
  ...serverRows('admin POST ~/servers/{label}/preview', {}),
  ...serverRows('admin GET ~/servers/{label}/sign-ins'),
  ...serverRows('admin POST ~/servers/{label}/discover'),
  ...serverRows('admin GET ~/servers/{label}/catalogue'),
  ...serverRows('admin PATCH ~/servers/{label}/risks', { look: 'read' }),
  ...serverRows('admin PATCH ~/servers/{label}/labels', { '*': ['private'] }),
  ...shapeRows('servers', bank, membersServer),
  ...serverRows('admin GET ~/servers/{label}/changes'),
  ['admin POST ~/servers/{label}/changes/accept: shared', managers, heldChange(bank)],
  ["admin POST ~/servers/{label}/changes/accept: a member's", theMember, heldChange(membersServer, 'member')],

  ['admin GET ~/personal-connections', admins],
  [
    'admin PATCH ~/personal-connections/{id}',
    admins,
    withBody({ enabled: false }, made('id', 'POST /servers', personalBody, 'member')),
  ],

  ['admin GET ~/grants', insiders],
  ['admin GET ~/servers/{label}/grant: shared', managers, oauthServer('shared')],
  ['admin GET ~/servers/{label}/grant: own', people, oauthServer('per_person')],
  ['admin POST ~/servers/{label}/connect: shared', managers, oauthServer('shared')],
  ['admin POST ~/servers/{label}/connect: own', people, oauthServer('per_person')],
  ['admin POST ~/servers/{label}/disconnect', managers, connectedServer],
  ...ownCredentialRows('servers', () => ({ label: fresh(), url: oauthUpstream.url }), 'bearer'),
  ...ownCredentialRows('accounts', () => ({ label: fresh(), provider: 'github' }), 'api_key'),
  [
    "admin GET /api/v1/oauth/callback: of a member's flow",
    theMember,
    async () => ({
      search: new URL(await answeredFlow((await oauthServer('per_person')()).label, 'member')).search,
    }),
    { isSpoiledByRefusal: true },
  ],

  ['admin GET /api/v1/providers', anyone],
  ['admin GET ~/providers', insiders],
  ['admin GET ~/providers/{id}', insiders, () => ({ id: 'google-docs' })],
  ['admin POST ~/providers', admins, () => ({ body: providerBody() })],
  ['admin POST ~/providers/import', admins, () => ({ body: { id: fresh(), document: tinyApi, apiKey: {} } })],
  [
    'admin PUT ~/providers/{id}',
    admins,
    async () => newProvider().then(({ id }) => ({ id, body: providerBody(id) })),
  ],
  ['admin GET ~/providers/{id}/accounts', admins, () => ({ id: 'google-docs' })],
  ['admin GET ~/providers/{id}/changes', insiders, () => ({ id: 'google-docs' })],
  ['admin POST ~/providers/{id}/changes/accept', admins, heldOperation],
  ['admin DELETE ~/providers/{id}', admins, newProvider],
  ['admin GET ~/accounts', insiders],
  ['admin POST ~/accounts: shared', managers, () => ({ body: accountBody() })],
  ['admin POST ~/accounts: personal', people, () => ({ body: accountBody({ personal: true }) })],
  ...accountRows('admin GET ~/accounts/{label}'),
  ...accountRows('admin PATCH ~/accounts/{label}', { description: 'Changed' }),
  ...accountRows('admin DELETE ~/accounts/{label}'),
  ...accountRows('admin POST ~/accounts/{label}/preview', {}),
  ...accountRows('admin GET ~/accounts/{label}/sign-ins'),
  ...accountRows('admin GET ~/accounts/{label}/scopes'),
  ...accountRows('admin GET ~/accounts/{label}/operations'),
  ...accountRows('admin GET ~/accounts/{label}/changes'),
  ['admin POST ~/accounts/{label}/changes/accept', admins, heldOperation],
  ...accountRows('admin PATCH ~/accounts/{label}/risks', { 'gmail.send': 'destructive' }),
  ...accountRows('admin PATCH ~/accounts/{label}/labels', { 'gmail.send': ['outbound'] }),
  ...shapeRows(
    'accounts',
    newAccount,
    made('label', 'POST /accounts', () => accountBody({ personal: true }), 'member'),
  ),
  ...accountRows('admin GET ~/accounts/{label}/grant'),
  ...accountRows('admin POST ~/accounts/{label}/connect'),
  ['admin POST ~/accounts/{label}/disconnect', managers, connectedAccount],
  [
    'admin PUT ~/agents/{name}/accounts/{label}',
    managers,
    async () => ({ ...bot(), ...(await newAccount()) }),
  ],
  [
    'admin DELETE ~/agents/{name}/accounts/{label}',
    managers,
    async () => ({ ...bot(), ...(await newAccount()) }),
  ],

  ['admin GET ~/agents', managers],
  ['admin POST ~/agents', managers, () => ({ body: { name: fresh() } })],
  ['admin GET ~/agents/{name}', managers, bot],
  ['admin PATCH ~/agents/{name}', managers, withBody({ servers: ['bank'] }, bot)],
  ['admin DELETE ~/agents/{name}', managers, newAgent],
  [
    "admin PATCH ~/agents/{name}: a power user's portable one",
    ['powerUser', ...operator],
    withBody({ toolMode: 'search' }, portableAgent),
  ],
  ["admin DELETE ~/agents/{name}: a power user's portable one", ['powerUser', ...operator], portableAgent],
  ['admin PUT ~/agents/{name}/servers/{label}', managers, () => ({ ...bot(), ...bank() })],
  ['admin DELETE ~/agents/{name}/servers/{label}', managers, () => ({ ...bot(), ...bank() })],
  ['admin GET ~/agents/{name}/keys', managers, bot],
  ['admin POST ~/agents/{name}/keys', managers, withBody({}, bot)],

  ['admin GET ~/identities', managers],
  ['admin GET ~/agents/{name}/identities', managers, bot],
  ['admin POST ~/agents/{name}/identities', managers, () => ({ ...bot(), body: identity() })],
  [
    'admin DELETE ~/agents/{name}/identities/{id}',
    managers,
    async () => ({ ...bot(), id: (await api('POST /agents/bot/identities', identity())).id }),
  ],
  [
    "admin POST ~/keys/{id}/rotate: an agent's",
    managers,
    withBody(
      {},
      made('id', 'POST /agents/bot/keys', () => ({})),
    ),
  ],
  [
    "admin POST ~/keys/{id}/rotate: a member's",
    [...theMember, ...operator],
    withBody(
      {},
      made('id', 'POST /keys', () => ({ kind: 'personal' }), 'member'),
    ),
  ],
  [
    "admin POST ~/keys/{id}/rotate: a platform's",
    admins,
    withBody(
      {},
      made('id', 'POST /keys', () => ({ kind: 'platform', agents: ['helper'] })),
    ),
  ],
  ['admin GET ~/keys', insiders],
  ['admin POST ~/keys: agent', managers, sending({ kind: 'agent', agent: 'bot' })],
  ['admin POST ~/keys: webhook', managers, sending({ kind: 'webhook', agent: 'bot' })],
  ['admin POST ~/keys: platform', admins, sending({ kind: 'platform', agents: ['helper'] })],
  ['admin POST ~/keys: personal', people, sending({ kind: 'personal' })],
  [
    'admin POST ~/keys: through a base agent for nobody',
    ['powerUser', 'admin'],
    sending({ kind: 'personal', agent: 'helper' }),
  ],
  ['admin POST ~/keys: management', [...people, ...operator], sending({ kind: 'management' })],
  [
    "admin POST ~/keys: in another's name",
    operator,
    async () => ({ body: { kind: 'personal', ...(await newPerson()) } }),
  ],
  ["admin DELETE ~/keys/{id}: an agent's", managers, made('id', 'POST /agents/bot/keys', () => ({}))],
  [
    "admin DELETE ~/keys/{id}: a member's",
    [...theMember, ...admins],
    made('id', 'POST /keys', () => ({ kind: 'personal' }), 'member'),
  ],
  [
    "admin DELETE ~/keys/{id}: a platform's",
    admins,
    made('id', 'POST /keys', () => ({ kind: 'platform', agents: ['helper'] })),
  ],

  ['admin GET ~/inspections', insiders],
  ['admin POST ~/inspections: shared', managers, () => ({ body: inspection() })],
  ['admin POST ~/inspections: everywhere', admins, () => ({ body: { ...inspection(), connection: '*' } })],
  ['admin POST ~/inspections: with a service', admins, () => ({ body: withService() })],
  ['admin GET ~/inspections/{id}', managers, newInspection],
  ['admin PATCH ~/inspections/{id}', managers, withBody({ action: 'block' }, newInspection)],
  ['admin PATCH ~/inspections/{id}: with a service', admins, withBody({ on: 'arguments' }, newService)],
  ['admin DELETE ~/inspections/{id}', managers, newInspection],
  ['admin DELETE ~/inspections/{id}: with a service', admins, newService],
  ['admin GET ~/marks', insiders],
  ["admin POST ~/marks/clear: a member's", insiders, () => ({ body: { person: emailOf('member') } })],
  ["admin POST ~/marks/clear: an agent's", managers, sending({ agent: 'bot', person: null })],

  ['admin GET ~/quotas', insiders],
  ['admin POST ~/quotas: shared', managers, () => ({ body: quota() })],
  ['admin GET ~/quotas/{id}', managers, newQuota],
  ['admin PATCH ~/quotas/{id}', managers, withBody({ limit: 6 }, newQuota)],
  ['admin DELETE ~/quotas/{id}', managers, newQuota],
  ['admin GET ~/rules', insiders],
  ['admin POST ~/rules: shared', managers, sending(rule)],
  ['admin POST ~/rules: own', people, sending({ ...rule, own: true })],
  [
    "admin POST ~/rules: on a member's server",
    theMember,
    async () => ({ body: { ...rule, connection: (await membersServer()).label } }),
  ],
  ['admin PATCH ~/rules/{id}: shared', managers, withBody({ effect: 'allow' }, newRule)],
  ["admin PATCH ~/rules/{id}: a member's own", theMember, withBody({ effect: 'review' }, membersRule)],
  ['admin DELETE ~/rules/{id}: shared', managers, newRule],
  ["admin DELETE ~/rules/{id}: a member's own", theMember, membersRule],
  [
    'admin POST ~/policy/explain: an agent',
    insiders,
    sending({ connection: 'bank', target: 'look', agent: 'helper' }),
  ],
  [
    'admin POST ~/policy/explain: another person',
    managers,
    async () => ({ body: { connection: 'bank', target: 'look', ...(await newPerson()) } }),
  ],
  ['admin POST ~/policy/simulate', managers, sending({ addRules: [rule] })],
  ['admin POST ~/policy/apply', managers, sending({ addRules: [rule] })],
  ['admin GET ~/people/{person}/servers/{label}/tools: own', people, () => ({ person: 'me', ...bank() })],
  [
    "admin GET ~/people/{person}/servers/{label}/tools: another's",
    operator,
    async () => ({ ...(await newPerson()), ...bank() }),
  ],

  ['admin GET ~/approvals', insiders],
  ['admin POST ~/approvals/deny', insiders, () => ({ body: { ids: [crypto.randomUUID()] } })],
  ["admin GET ~/approvals/{id}: an agent's", managers, agentsCall],
  ["admin GET ~/approvals/{id}: a member's", insiders, membersCall],
  ["admin POST ~/approvals/{id}/decision: an agent's", managers, withBody(approve, agentsCall)],
  ["admin POST ~/approvals/{id}/decision: a member's", insiders, withBody(approve, membersCall)],
  ['admin GET ~/audit', insiders],
  ['admin GET ~/audit/export', insiders],
  ['admin GET ~/audit/{id}/payload', admins, recordedCall],
  ['admin GET ~/audit/verification', managers],
  ['admin POST ~/audit/verification', managers],
  ['admin GET ~/activity', managers],
  ['admin GET ~/live', insiders],
  ['admin GET ~/agents/{name}/capabilities', managers, bot],
  [
    'admin POST ~/calls',
    ['member', 'powerUser', 'admin'],
    sending({ tool: 'bank__look' }),
    { shows: /it ran/ },
  ],
  [
    'admin GET ~/calls/{id}',
    ['member'],
    made('id', 'POST /calls', () => ({ tool: 'bank__look', async: true }), 'member'),
  ],
  ['admin GET /api/v1/instance', everyManagementCredential],
  ['admin GET /api/v1/audit/public-key', everyManagementCredential],
  ['admin POST ~/sign-in-links', operator, () => ({ body: { email: freshEmail() } })],
  [
    'admin POST /api/v1/session/link',
    anyone,
    async () => ({
      body: { token: new URL((await api('POST /sign-in-links', { email: freshEmail() })).url).hash.slice(1) },
    }),
  ],

  ['admin GET ~/slack', insiders],
  ['admin GET ~/slack/manifest', admins],
  ['admin DELETE ~/slack', admins, () => withSlack().then(() => ({}))],
  ['admin PUT ~/slack', admins, () => ({ body: slack.settings })],
  ['admin GET ~/slack/links', insiders],
  ['admin POST ~/slack/codes', people, () => withSlack().then(() => ({}))],
  [
    'admin PUT ~/slack/links/{person}',
    admins,
    () => withSlack().then(() => ({ person: emailOf('member'), body: newSlackUser() })),
  ],
  [
    'admin DELETE ~/slack/links/{person}',
    [...theMember, ...admins],
    () => withSlack().then(() => newSlackLink(emailOf('member'))),
  ],

  ['admin GET ~/audit/sinks', admins],
  ['admin POST ~/audit/sinks', admins, () => withoutSinks().then(() => ({ body: sinkBody() }))],
  ['admin GET ~/audit/sinks/{id}', admins, newSink],
  ['admin PATCH ~/audit/sinks/{id}', admins, withBody({ name: 'SIEM' }, newSink)],
  ['admin POST ~/audit/sinks/{id}/test', admins, newSink],
  ['admin POST ~/audit/sinks/{id}/adopt', admins, newSink],
  ['admin DELETE ~/audit/sinks/{id}', admins, newSink],

  ['admin GET ~/webhooks', admins],
  ['admin POST ~/webhooks', admins, () => ({ body: { url: sink.origin, events: ['call-finished'] } })],
  ['admin GET ~/webhooks/{id}', admins, newWebhook],
  ['admin PATCH ~/webhooks/{id}', admins, withBody({ format: 'slack' }, newWebhook)],
  ['admin POST ~/webhooks/{id}/test', admins, newWebhook],
  ['admin DELETE ~/webhooks/{id}', admins, newWebhook],
  ['admin GET ~/webhooks/{id}/deliveries', admins, newWebhook],

  ['edge GET /oauth/client.json', anyone],
  ['edge GET /.well-known/toolgate/jwks.json', anyone],
  ['edge GET /oauth/clients/{id}/jwks.json', anyone, signingServer],
  ['edge GET /healthz', anyone],
  ['edge GET /readyz', anyone],
  ['edge GET /.well-known/oauth-protected-resource', anyone],
  ['edge GET /.well-known/oauth-protected-resource/*', anyone, sending(undefined, { rest: 'mcp' })],
  ['edge POST /mcp: a list', callers, sending(mcp('tools/list')), { shows: /bank__look/, listsOwn: true }],
  [
    'edge POST /mcp: a call',
    callers,
    sending(mcp('tools/call', { name: 'bank__look' })),
    { shows: /it ran/ },
  ],
  [
    'edge POST /mcp/{label}',
    callers,
    sending(mcp('tools/call', { name: 'look' }), bank()),
    { shows: /it ran/ },
  ],
  ...['GET /mcp', 'GET /mcp/{label}', 'DELETE /mcp', 'DELETE /mcp/{label}'].flatMap((route) => [
    [`edge ${route}: own session`, callers, newSession(route)],
    [`edge ${route}: an agent's session`, ['agentKey'], newSession(route)],
  ]),

  [
    'edge ALL /proxy/*',
    callers,
    () => ({ path: `/proxy/gmail/${providerMock.host}/gmail/v1/users/me/profile` }),
    { shows: /"ok"/ },
  ],

  ...platformRows('GET /v1/tools', 'tools.list', [
    ['any', callers, undefined, { shows: /bank__look/, listsOwn: true }],
  ]),
  ...platformRows('POST /v1/calls', 'calls.request', [
    ['a tool classed read', callers, sending({ tool: 'bank__look' }), { shows: /it ran/ }],
    [
      'a tool with no class',
      ['agentKey', 'personalKey', ...platforms],
      sending({ tool: 'bank__pay' }),
      { shows: /it ran/ },
    ],
  ]),
  ...platformRows('GET /v1/calls/{id}', 'calls.get', [
    ['own', callers, pendingCall, { shows: /"status":"pending"/ }],
    ["a platform's", ['platformKey'], pendingCall, { shows: /"status":"pending"/ }],
  ]),
  ...platformRows('POST /v1/calls/{id}/cancel', 'calls.cancel', [
    ['own', callers, pendingCall, { shows: /"status":"cancelled"/ }],
    ["a platform's", ['platformKey'], pendingCall, { shows: /"status":"cancelled"/ }],
  ]),
  ...platformRows('POST /v1/calls/{id}/decision', 'approvals.decide', [
    [
      'any',
      ['decidingPlatformKey'],
      withBody(approve, pendingCall),
      {
        shows: /"status":"(accepted|running|completed)"/,
        alsoOwn: ['agentKey', 'webhookKey', 'personalKey', 'platformKey'],
      },
    ],
  ]),
  ...platformRows('GET /v1/events', 'history.read', [
    ['any', platforms, undefined, { shows: /"connection":"bank"/, listsOwn: true }],
  ]),
].map(([title, allowed, request = () => ({}), options]) => ({
  title,
  route: title.split(': ')[0],
  allowed: withAuditors(title, allowed),
  request,
  ...options,
}));

/** No row names auditors: they have every read that an admin has but a program's log, and besides only these. */
function withAuditors(title, allowed) {
  const isQuestion =
    /^admin (GET (?!.*\/logs$)|POST ~\/(policy\/(explain|simulate)|audit\/verification|keys: management))/;
  const isAdmins = allowed !== anyone && allowed !== signedIn && allowed.includes('admin');
  return isAdmins && isQuestion.test(title) ? [...allowed, ...auditors] : allowed;
}

const REFUSAL =
  /"code":"(unauthenticated|forbidden|not_bound|not_found|unknown_name|unknown_call|unknown_session)"|Only the person who started|An auditor reads everything/;

/** Anything that is neither, such as a 400 or a 500, is shown as it came and fails the row. */
async function outcomeOf({ route, shows = /^/, listsOwn }, actor, request) {
  const { status, text } = await send(cast, route, cast.actors[actor].headers, request);
  if (status < 300 && shows.test(text)) return 'allowed';
  const isOwnList = listsOwn && actor.startsWith('foreign') && status === 200 && !text.includes('"error"');
  return isOwnList || REFUSAL.test(text) ? 'refused' : `${status} ${text}`;
}

beforeAll(async () => {
  cast = await assembleCast();
  cast.nats = (await PlatformClient.connect(cast.workspace)).nats;
  oauthUpstream = await OAuthUpstream.start();
  identityProvider = await IdentityProvider.start([`${cast.workspace.stack.adminUrl}/oauth/sso/callback`]);
  providerMock = await ProviderMock.start();
  await providerMock.addAccount(cast.workspace, 'gmail', { availability: 'everyone' });
  slack = await SlackMock.start();
  sink = await serveOnLoopback((_request, response) => response.end());
  // So that the history has an event to show or to leak, whichever rows are run.
  await agentsCall();
  const { headers } = cast.actors.platformKey;
  await until(async () => (await send(cast, 'nats ~.history.read', headers, {})).text.includes('callId'));
});
afterAll(() =>
  Promise.all([cast.nats.close(), cast.workspace.request('DELETE /slack').then(() => slack.stop())]),
);

test('every route and public subject has a row, and every row a route', async () => {
  const distinct = (routes) => [...new Set(routes)].sort();
  expect(distinct(table.map(({ route }) => route))).toEqual(
    distinct(await servedRoutes(cast.workspace.stack)),
  );
});

test.each(table.map((row) => [row.title, row]))('%s', async (_title, row) => {
  const everybody = Object.keys(cast.actors);
  const allowed = row.allowed === anyone ? everybody : row.allowed;
  const refused = everybody.filter((actor) => !allowed.includes(actor));
  const [outcomes, expected] = [{}, {}];
  const attempt = async (expectation, actor, request, key = actor) => {
    expected[key] = expectation;
    outcomes[key] = await outcomeOf(row, actor, request);
  };

  const first = await row.request(allowed[0]);
  const refusedRequest = () => (row.isSpoiledByRefusal ? row.request(allowed[0]) : first);
  await Promise.all(refused.map(async (actor) => attempt('refused', actor, await refusedRequest())));
  await attempt('allowed', allowed[0], first);
  for (const actor of allowed.slice(1)) await attempt('allowed', actor, await row.request(actor));
  for (const actor of row.alsoOwn ?? [])
    await attempt('refused', actor, await row.request(actor), `${actor}, own`);
  await row.after?.(cast);
  expect(outcomes).toEqual(expected);
});
