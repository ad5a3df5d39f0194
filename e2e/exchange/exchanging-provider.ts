import { randomUUID } from 'node:crypto';
import {
  calculateJwkThumbprint,
  createRemoteJWKSet,
  decodeJwt,
  decodeProtectedHeader,
  generateKeyPair,
  jwtVerify,
  SignJWT,
} from 'jose';
import { errors } from 'oidc-provider';
import { IdentityProvider } from '#testing/identity-provider';

export const EXCHANGE = 'urn:ietf:params:oauth:grant-type:token-exchange';
export const JWT_BEARER = 'urn:ietf:params:oauth:grant-type:jwt-bearer';
export const TYPE = 'urn:ietf:params:oauth:token-type:';
export const GATEWAY = { clientId: 'gateway', clientSecret: 'the-gateway-secret' };

export const thumbprintOf = (proof) => proof && calculateJwkThumbprint(decodeProtectedHeader(proof).jwk);

const jagKeys = await generateKeyPair('ES256');

/**
 * oidc-provider with the grant types of the three flows. It authenticates the clients and keeps the tokens; it has no
 * handlers of its own for these grants.
 */
export async function startExchangingProvider(redirectUri: string) {
  const clientSecret = `secret-${randomUUID()}`;
  const settings = { signOnSeconds: 600, exchangedSeconds: 600, givesRefreshToken: true };
  const grants = ['authorization_code', 'refresh_token', EXCHANGE, JWT_BEARER];
  const client = (id, secret) => ({
    client_id: id,
    client_secret: secret,
    redirect_uris: [redirectUri],
    grant_types: grants,
  });
  const idp = await IdentityProvider.start([], {
    clients: [client('toolgate', clientSecret), client(GATEWAY.clientId, GATEWAY.clientSecret)],
    issueRefreshToken: () => settings.givesRefreshToken,
    ttl: {
      AccessToken: (_context, token) =>
        token.gty === 'exchange' ? settings.exchangedSeconds : settings.signOnSeconds,
      IdToken: () => settings.signOnSeconds,
      ...Object.fromEntries(['Grant', 'Interaction', 'RefreshToken', 'Session'].map((name) => [name, 3600])),
    },
  });
  Object.assign(idp, { clientSecret });
  const { provider } = idp;
  const keys = createRemoteJWKSet(new URL(`${idp.issuer}/jwks`));
  /** The parameters of each request for one of these grants. */
  const requests = [];
  const refused = new Set<string>();

  const mint = (accountId, owner, gty = 'exchange', jkt = undefined) =>
    new provider.AccessToken({ accountId, client: owner, gty, jkt, scope: '' } as never).save();
  const holderOf = async (token) => (await provider.AccessToken.find(token))?.accountId;

  const register = (grant, parameters, personOf) =>
    provider.registerGrantType(
      grant,
      async (context) => {
        const { params, client: asking } = context.oidc;
        const token = params.subject_token ?? params.assertion;
        const person = await personOf(params, asking).catch(() => undefined);
        requests.push({ ...params, client: asking.clientId, person });
        if (!person || refused.has(person))
          throw new errors.CustomOIDCProviderError('invalid_grant', `no exchange for ${token}`);
        if (params.requested_token_type !== `${TYPE}id-jag`) {
          const jkt = await thumbprintOf(context.headers.dpop);
          const access_token = await mint(person, asking, 'exchange', jkt);
          context.body = {
            access_token,
            token_type: jkt ? 'DPoP' : 'Bearer',
            expires_in: settings.exchangedSeconds,
          };
          return;
        }
        const access_token = await new SignJWT({
          sub: person,
          aud: params.audience,
          resource: params.resource,
        })
          .setProtectedHeader({ alg: 'ES256', typ: 'oauth-id-jag+jwt' })
          .sign(jagKeys.privateKey);
        context.body = { access_token, token_type: 'N_A', issued_token_type: `${TYPE}id-jag` };
      },
      [...parameters, 'scope', 'resource'],
    );
  register(
    EXCHANGE,
    ['subject_token', 'subject_token_type', 'requested_token_type', 'audience'],
    async ({ subject_token: token, subject_token_type: type }, { clientId }) =>
      type === `${TYPE}id_token`
        ? (await jwtVerify(token, keys, { audience: clientId })).payload.sub
        : holderOf(token),
  );
  register(
    JWT_BEARER,
    ['assertion', 'requested_token_use'],
    async ({ assertion, requested_token_use: use }) => {
      if (use === 'on_behalf_of') return holderOf(assertion);
      await jwtVerify(assertion, jagKeys.publicKey, { audience: idp.issuer, typ: 'oauth-id-jag+jwt' });
      return decodeJwt(assertion).sub;
    },
  );

  return {
    idp,
    settings,
    requests,
    refused,
    /** A token as a platform would hold it. */
    tokenOf: async (person) => mint(person, await provider.Client.find('toolgate'), 'platform'),
    async idTokenOf(sub) {
      const owner = await provider.Client.find(GATEWAY.clientId);
      const token = new provider.IdToken({}, { client: owner });
      token.set('sub', sub);
      return token.issue({ use: 'idtoken' });
    },
    /** Whom an exchanged token stands for. */
    async personOf(token = '') {
      const found = await provider.AccessToken.find(token);
      return found?.gty === 'exchange' ? found.accountId : undefined;
    },
    revoke: async (token) => (await provider.AccessToken.find(token))?.destroy(),
  };
}
