// The OAuth side of the echo upstream. It asks no questions, and gives each sign-in a token of its own.
import { randomBytes } from 'node:crypto';

/** As long as a JWT access token tends to be. */
const newToken = () => randomBytes(600).toString('base64url');

const metadataOf = (issuer) => ({
  issuer,
  authorization_endpoint: `${issuer}/oauth/authorize`,
  token_endpoint: `${issuer}/oauth/token`,
  registration_endpoint: `${issuer}/oauth/register`,
  response_types_supported: ['code'],
  grant_types_supported: ['authorization_code', 'refresh_token'],
  code_challenge_methods_supported: ['S256'],
});

export const isOAuthRequest = ({ url }) => url.startsWith('/.well-known/') || url.startsWith('/oauth/');

/** Adds what it issues to `tokens`. */
export function answerOAuth(request, response, body, tokens) {
  const { origin, pathname, searchParams } = new URL(request.url, `http://${request.headers.host}`);
  const send = (value) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  const [, resource] = pathname.split('/.well-known/oauth-protected-resource');
  if (resource) return send({ resource: origin + resource, authorization_servers: [origin] });
  if (pathname === '/.well-known/oauth-authorization-server') return send(metadataOf(origin));
  if (pathname === '/oauth/register') return send({ ...JSON.parse(body), client_id: 'bench' });
  if (pathname === '/oauth/authorize') {
    const answer = new URLSearchParams({ code: 'code', state: searchParams.get('state') });
    return response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${answer}` }).end();
  }
  if (pathname !== '/oauth/token') return response.writeHead(404).end();
  const token = newToken();
  tokens.add(token);
  send({
    access_token: token,
    refresh_token: newToken().slice(0, 64),
    token_type: 'Bearer',
    expires_in: 3600,
  });
}
