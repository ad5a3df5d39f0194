import { hash, randomUUID } from 'node:crypto';
import { calculateJwkThumbprint, EmbeddedJWK, jwtVerify } from 'jose';
import { ScriptedUpstream } from '#testing/scripted-upstream';

/** oidc-provider's features for a resource server whose tokens are opaque. */
export const features = {
  devInteractions: { enabled: false },
  clientCredentials: { enabled: true },
  revocation: { enabled: true },
  resourceIndicators: {
    enabled: true,
    useGrantedResource: () => true,
    getResourceServerInfo: () => ({ scope: 'use', accessTokenFormat: 'opaque' }),
  },
};

/** An MCP server that takes the tokens of an oidc-provider, and checks DPoP proofs. Its tool says whose the token is. */
export async function startProtectedServer(idp, { wantsDpop = false, metadata = {} } = {}) {
  const seen = new Set();
  const state = { nonce: undefined, refusesEveryNonce: false, faults: [], runs: 0 };
  const tokenOf = async ({ authorization = '' }) => {
    const value = authorization.split(' ')[1];
    return (
      value && ((await idp.provider.AccessToken.find(value)) ?? idp.provider.ClientCredentials.find(value))
    );
  };
  const whoami = async (_args, { headers }) => {
    state.runs++;
    const { accountId, clientId } = await tokenOf(headers);
    return `${headers.authorization.split(' ')[0]} ${accountId ?? clientId}`;
  };
  const intercept = async ({ url, headers, httpMethod }, response) => {
    const { origin } = new URL(upstream.url);
    if (url.startsWith('/.well-known/')) {
      const document = {
        resource: origin,
        authorization_servers: [idp.issuer],
        scopes_supported: ['use'],
        ...metadata,
      };
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(document));
    }
    if (url === '/old') return response.writeHead(307, { location: '/mcp' }).end();
    const refuse = (error, more = {}) =>
      response
        .writeHead(401, { 'www-authenticate': `${wantsDpop ? 'DPoP' : 'Bearer'} error="${error}"`, ...more })
        .end();
    const token = await tokenOf(headers);
    if (!token || (wantsDpop && !token.jkt)) return refuse('invalid_token');
    if (!token.jkt) return false;

    const { payload, protectedHeader } = await jwtVerify(headers.dpop, EmbeddedJWK, { typ: 'dpop+jwt' });
    const isRight =
      payload.htm === httpMethod &&
      payload.htu === origin + url &&
      payload.ath === hash('sha256', headers.authorization.replace('DPoP ', ''), 'base64url') &&
      token.jkt === (await calculateJwkThumbprint(protectedHeader.jwk)) &&
      !seen.has(payload.jti);
    seen.add(payload.jti);
    if (!isRight) return state.faults.push(payload) && refuse('invalid_dpop_proof');
    if (state.refusesEveryNonce) state.nonce = randomUUID();
    return payload.nonce !== state.nonce && refuse('use_dpop_nonce', { 'dpop-nonce': state.nonce });
  };
  const upstream = await ScriptedUpstream.start({ tools: { whoami }, intercept });
  return Object.assign(state, { upstream, url: upstream.url });
}
