import type { AccountPatch, AccountView } from '#admin/account.schema';
import type { ServerPatch, ServerView } from '#admin/server.schema';
import type { CommandContext } from './command-context.js';

/** The registry keeps the settings of a key for as long as they apply. */
const UNSENT = ['hasClientSecret', 'signingAlgorithm', 'keyId', 'certificateThumbprint', 'assertionAudience'];

/** Adds the stored OAuth settings to a patch, so that one option can be changed although the API wants the client's id with it. */
export async function withStoredAuth(
  { api }: CommandContext,
  path: string,
  patch: ServerPatch | AccountPatch,
): Promise<object> {
  if (!patch.auth || !['oauth', 'client_credentials', 'token_exchange', 'composio'].includes(patch.auth.type))
    return patch;
  const stored = (await api.get<ServerView | AccountView>(path)).auth;
  if (stored.type !== patch.auth.type) return patch;
  const kept = Object.entries(stored).filter(([field]) => !UNSENT.includes(field));
  const given = Object.entries(patch.auth).filter(([, value]) => value !== undefined);
  return { ...patch, auth: Object.fromEntries([...kept, ...given]) };
}
