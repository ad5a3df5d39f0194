const WORKSPACE_PATH = '/api/v1/workspaces/{workspace}';

/** Names for the routes to which `fieldNameOf` would give a poor one. `~` is the path of a workspace. */
const NAMES: Record<string, string> = {
  'GET /audit': 'instanceAudit',
  'GET /providers': 'builtInProviders',
  'GET /session/methods': 'signInMethods',
  'POST /session': 'signIn',
  'POST /session/link': 'signInByLink',
  'DELETE /session': 'signOut',
  'PUT /session/password': 'changePassword',
  'POST /session/second-factor': 'beginSecondFactor',
  'POST /session/second-factor/confirm': 'confirmSecondFactor',
  'POST /session/second-factor/recovery-codes': 'replaceRecoveryCodes',
  'DELETE /session/second-factor': 'removeSecondFactor',
  'DELETE ~/people/{person}/second-factor': 'resetSecondFactor',
  'DELETE /operator-keys/{id}': 'revokeOperatorKey',
  'POST /invitations/inspect': 'invitationPreview',
  'POST /invitations/accept': 'acceptInvitation',
  'POST ~/approvals/{id}/decision': 'decideApproval',
  'POST ~/audit/verification': 'verifyAudit',
  'DELETE ~/people/{person}/payloads': 'erasePayloads',
  'POST ~/calls': 'callTool',
  'POST ~/providers/import': 'importProvider',
  'PUT ~/providers/{id}': 'replaceProvider',
  'DELETE ~/keys/{id}': 'revokeKey',
  'PUT ~/agents/{name}/servers/{label}': 'addAgentServer',
  'DELETE ~/agents/{name}/servers/{label}': 'removeAgentServer',
  'PUT ~/agents/{name}/accounts/{label}': 'addAgentAccount',
  'DELETE ~/agents/{name}/accounts/{label}': 'removeAgentAccount',
};

/** These are POSTs only because they need a body. */
const READING_POSTS = new Set([
  'explainPolicy',
  'simulatePolicy',
  'previewServer',
  'previewAccount',
  'previewSso',
  'invitationPreview',
]);

const VERBS: Record<string, string> = { POST: 'create', PUT: 'set', PATCH: 'update', DELETE: 'delete' };

export function pascalCase(words: string): string {
  return words.replace(/(?:^|[^a-z\d]+)([a-z\d])/gi, (_match, letter: string) => letter.toUpperCase());
}

export function singular(noun: string): string {
  return noun
    .replace(/^people$/, 'person')
    .replace(/ies$/, 'y')
    .replace(/(?<![su])s$/, '');
}

export function isQuery(method: string, name: string): boolean {
  return method === 'GET' || READING_POSTS.has(name);
}

/**
 * GET /servers is `servers`, and GET /servers/{label}/changes `serverChanges`. POST /servers is `createServer`, and
 * POST /servers/{label}/discover, which does not end in a plural, `discoverServer`.
 */
export function fieldNameOf(method: string, path: string): string {
  const short = path.replace(`${WORKSPACE_PATH}/`, '~/').replace(/^\/api\/v1/, '');
  const chosen = NAMES[`${method} ${short}`];
  if (chosen) return chosen;

  const segments = short.split('/').slice(1);
  const isParameter = (segment = ''): boolean => segment.startsWith('{');
  const words = segments.flatMap((segment, at) =>
    isParameter(segment) ? [] : [isParameter(segments[at + 1]) ? singular(segment) : segment],
  );
  const last = words.pop()!;
  const ordered =
    method !== 'POST'
      ? [VERBS[method], ...words, last]
      : singular(last) === last
        ? [last, ...words]
        : [VERBS.POST, ...words, singular(last)];
  return pascalCase(ordered.join(' ')).replace(/^./, (letter) => letter.toLowerCase());
}
