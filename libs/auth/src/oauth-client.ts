import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import { type AuthType, type OAuthSettings, oauthSettingsSchema } from '#contracts/state';
import { webUrlSchema } from '#contracts/text.schema';
import type { AuthPlan, Place } from './auth-mode.js';
import { type KeyInput, proofFields, storeKey, withoutKey } from './client-key.js';
import { IGNORED, oauthScopeSchema, secretText } from './fields.schema.js';

export const endpointSchema = webUrlSchema.refine(
  (url) => /^https:|^http:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/i.test(url),
  { error: 'must use https' },
);

/** A field that is left out stays as it is, and null removes it. */
export const clientFields = {
  clientSecret: secretText.nullish().describe('Missing or blank keeps the stored one; null removes it'),
  scope: oauthScopeSchema.nullish().describe('Asked for in place of what the server suggests'),
  issuer: endpointSchema
    .nullish()
    .describe(
      'Pins the authorization server. It also confirms an issuer that the metadata names unexpectedly',
    ),
  tokenEndpoint: endpointSchema.nullish(),
  sendResource: z
    .boolean()
    .optional()
    .describe('True at first. False for an authorization server that rejects RFC 8707'),
  hasClientSecret: z.boolean().optional().describe(IGNORED),
  ...proofFields,
};

interface ClientInput extends KeyInput {
  type: AuthType;
  clientSecret?: string | null;
  hasClientSecret?: boolean;
  importedKey?: boolean;
}

/** What to store for an OAuth client, in either of the modes that have one. */
export function storeClient(
  { type, clientSecret, hasClientSecret, importedKey, ...patch }: ClientInput,
  place: Place,
): AuthPlan & { oauth: OAuthSettings } {
  const { url, before, hasNewUrlSecret } = place;
  const settings = patched(before?.authType === type ? before.oauth : null, patch);
  if (settings.clientAuth && !settings.clientId)
    throw new ToolgateError('invalid_request', 'auth.clientAuth: give auth.clientId with it.');
  if (settings.clientAuth && clientSecret)
    throw new ToolgateError(
      'invalid_request',
      `auth.clientSecret: a client with ${settings.clientAuth} has none.`,
    );
  if (settings.clientAuth === 'private_key_jwt') return storeKey(settings, patch, place);
  const oauth = withoutKey(settings, patch);
  if (oauth.clientAuth) return { oauth };
  if (clientSecret && !oauth.clientId)
    throw new ToolgateError('invalid_request', 'auth.clientSecret: give auth.clientId with it.');
  if (clientSecret) return { oauth, secret: { clientSecret } };

  const hadSecret = before?.oauth && !before.oauth.clientAuth;
  const kept = clientSecret !== null && oauth.clientId && hadSecret ? before.authSecretId : null;
  if (
    kept &&
    (hasNewUrlSecret ||
      before!.authType !== type ||
      destination(before!.url, before!.oauth!) !== destination(url, oauth))
  )
    throw new ToolgateError(
      'credential_required',
      'The stored client secret is for another client or server. Give auth.clientSecret again, or null for none.',
    );
  return { oauth, authSecretId: kept };
}

/** What the admin API shows of an OAuth client. Its public key has a place of its own in the view. */
export function showClient({ oauth, authSecretId }: Pick<AuthPlan, 'oauth' | 'authSecretId'>): object {
  return { ...oauth, publicKey: undefined, hasClientSecret: Boolean(authSecretId) && !oauth?.clientAuth };
}

/** Each of these has a say in where the client's secret is sent. */
function destination(
  url: string,
  { clientId, issuer, authorizationEndpoint, tokenEndpoint }: OAuthSettings,
): string {
  return JSON.stringify([url, clientId, issuer, authorizationEndpoint, tokenEndpoint]);
}

/** A field that the patch leaves out is kept, since a lost `scope` or `issuer` would widen what is asked for. */
function patched(stored: OAuthSettings | null, patch: object): OAuthSettings {
  const given = Object.entries(patch).filter(([, value]) => value !== undefined);
  const merged = { grant: 'shared', sendResource: true, ...stored, ...Object.fromEntries(given) };
  return oauthSettingsSchema.parse(
    Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null)),
  );
}
