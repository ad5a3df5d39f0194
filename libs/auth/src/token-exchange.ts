import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import type { OAuthSettings } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { exchangeFlowSchema, subjectTokenTypeSchema } from '#contracts/token-exchange';
import { authMode, type AuthPlan, type Place } from './auth-mode.js';
import { clientCredentials } from './client-credentials.js';
import { clientIdSchema, IGNORED, secretText } from './fields.schema.js';
import { endpointSchema } from './oauth-client.js';

const resourceSchema = text(2048).refine((uri) => URL.canParse(uri) && !uri.includes('#'), {
  error: 'must be an absolute URI without a fragment',
});

const schema = clientCredentials.schema.extend({
  type: z.literal('token_exchange'),
  flow: exchangeFlowSchema.optional().describe('As it was, or rfc8693, unless given'),
  audience: text(2048).min(1).nullish().describe('The name of the server at the authorization server'),
  resource: resourceSchema.nullish().describe("The server's URL, unless this or audience is given"),
  subjectTokenType: subjectTokenTypeSchema
    .nullish()
    .describe("Which of the person's tokens is exchanged: access_token unless given"),
  idpTokenEndpoint: endpointSchema
    .nullish()
    .describe('For id_jag with another client than that of single sign-on'),
  idpClientId: clientIdSchema.nullish(),
  idpClientSecret: secretText.nullish().describe('Missing or blank keeps the stored one; null removes it'),
  hasIdpClientSecret: z.boolean().optional().describe(IGNORED),
});

/** Toolgate trades the person's token for one that is meant for this server. */
export const tokenExchange = authMode({
  schema,
  store({ idpClientSecret, hasIdpClientSecret, ...input }, place) {
    const plan = clientCredentials.store(input as never, place);
    const oauth = { flow: 'rfc8693' as const, ...plan.oauth! };
    const [fault] = exchangeFaults(oauth);
    if (fault) throw new ToolgateError('invalid_request', `auth.${fault[0]}: ${fault[1]}.`);
    return withIdpSecret({ ...plan, oauth }, idpClientSecret, place);
  },
  show: (stored) => ({ hasIdpClientSecret: false, ...clientCredentials.show(stored) }),
  apply: async (sources) => sources.withExchangedToken(await sources.url()),
  exchangesUserToken: true,
});

/** What is missing for a flow, or would be ignored by it. */
export function* exchangeFaults(
  settings: Partial<OAuthSettings>,
): Generator<[field: keyof OAuthSettings, message: string]> {
  const { flow, issuer, tokenEndpoint, scope, audience, resource, idpClientId, idpTokenEndpoint } = settings;
  const unused: (keyof OAuthSettings)[] =
    flow === 'id_jag' ? ['audience', 'resource', 'subjectTokenType'] : ['idpTokenEndpoint', 'idpClientId'];
  for (const field of unused) if (settings[field]) yield [field, `the flow ${flow} does not take it`];
  // Otherwise the server would choose where people's tokens go.
  if (flow !== 'id_jag' && !issuer && !tokenEndpoint) yield ['tokenEndpoint', 'give this or issuer'];
  if (flow === 'on_behalf_of' && !scope && !audience && !resource)
    yield ['scope', 'give this or audience, as in api://APP/.default'];
  if (flow === 'id_jag' && !idpClientId !== !idpTokenEndpoint)
    yield [idpClientId ? 'idpTokenEndpoint' : 'idpClientId', 'give both idpClientId and idpTokenEndpoint'];
}

/** The two clients' secrets are one entry in Vault, which the registry cannot read. So it keeps both or neither. */
function withIdpSecret(
  { oauth: { hasIdpClientSecret: wasStored, ...oauth }, ...plan }: AuthPlan & { oauth: OAuthSettings },
  given: string | null | undefined,
  { before }: Place,
): AuthPlan {
  if (given && !oauth.idpClientId)
    throw new ToolgateError('invalid_request', 'auth.idpClientSecret: give auth.idpClientId with it.');
  const isKept = Boolean(wasStored) && !given && given !== null && oauth.idpClientId !== undefined;
  // Vault holds no secret of such a client, beside which the other could be stored.
  if (oauth.clientAuth && (given || isKept))
    throw new ToolgateError(
      'invalid_request',
      `auth.idpClientSecret: it cannot be combined with ${oauth.clientAuth}. Use the client of single sign-on.`,
    );
  const isMoved =
    before?.oauth?.idpClientId !== oauth.idpClientId ||
    before?.oauth?.idpTokenEndpoint !== oauth.idpTokenEndpoint;
  if ((isKept && (plan.secret || isMoved)) || (given && !plan.secret && plan.authSecretId))
    throw new ToolgateError(
      'credential_required',
      'The secrets of the two clients are stored together. Give both auth.clientSecret and auth.idpClientSecret.',
    );
  return {
    ...plan,
    oauth: { ...oauth, ...((given || isKept) && { hasIdpClientSecret: true }) },
    ...(given && { secret: { ...plan.secret!, idpClientSecret: given } }),
  };
}
