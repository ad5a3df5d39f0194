import { secretIds } from '#testing/inspection';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { GATEWAY, startExchangingProvider } from './exchanging-provider.js';

// Importing this starts a stack with single sign-on at `home`. The operator also allows exchanges at `allowed`.
export let stack, home, allowed, workspace;
let platformKey;
let count = 0;
export const origins = [];

beforeAll(async () => {
  allowed = await startExchangingProvider('https://unused.example/');
  const env = { TOOLGATE_SSO_EXCHANGE_ORIGINS: allowed.idp.issuer };
  stack = await startTestStack({ replicas: { registry: 2, executor: 2 }, env });
  home = await startExchangingProvider(`${stack.adminUrl}/oauth/sso/callback`);
  workspace = await TestWorkspace.create(stack);
  await workspace.api('POST /groups', { name: 'staff' });
  const sso = home.idp.ssoSettings([{ providerGroup: 'staff', workspace: workspace.id, groups: ['staff'] }]);
  expect((await requestJson(`${stack.adminUrl}/api/v1/sso`, stack.adminKey, 'PUT', sso)).status).toBe(200);
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });
  const binding = { kind: 'platform', agents: ['helper'], groups: ['staff'] };
  platformKey = (await workspace.api('POST /keys', binding)).key;
});
afterAll(() => stack?.stop());
beforeEach(() => {
  Object.assign(home.settings, { signOnSeconds: 600, exchangedSeconds: 600, givesRefreshToken: true });
  home.requests.length = 0;
});

export const emailOf = (login) => `${login}@example.com`;
export const bearerOf = ({ headers }) => headers.authorization?.slice('Bearer '.length);
export const exchangedIds = async () =>
  (await secretIds(stack, workspace.id)).filter((id) => id.startsWith('exchange-'));

export async function hire({ signsIn = true } = {}) {
  const login = `person-${++count}`;
  home.idp.people.set(login, { email: emailOf(login), groups: ['staff'] });
  if (signsIn) await home.idp.signInToConsole(stack.adminUrl, login);
  else await workspace.api('POST /people', { email: emailOf(login), groups: ['staff'] });
  return login;
}

/** A server that takes only the exchanged tokens of `issuer`, and says whose it got. */
export async function addServer(auth = {}, { issuer = home, revision = undefined, script = {} } = {}) {
  const upstream = await ScriptedUpstream.start({
    revision,
    tools: { who: (_args, context) => issuer.personOf(bearerOf(context)) },
    ...script,
    async intercept(request, response) {
      if (request.url.includes('oauth-protected-resource'))
        return response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ resource: upstream.url, authorization_servers: [issuer.idp.issuer] }));
      return !(await issuer.personOf(bearerOf(request))) && response.writeHead(401).end();
    },
  });
  origins.push(new URL(upstream.url).origin);
  await workspace.api('PATCH', { tokenForwardingOrigins: origins });
  const label = `server-${++count}`;
  await workspace.api('POST /servers', {
    label,
    url: upstream.url,
    availability: 'everyone',
    defaultEffect: 'allow',
    auth: { type: 'token_exchange', issuer: home.idp.issuer, ...GATEWAY, ...auth },
  });
  const ask = (route, login, body, userToken) =>
    requestJson(
      `${stack.edgeUrl}/v1${route}`,
      { authorization: `Bearer ${platformKey}`, ...(userToken && { 'x-toolgate-user-token': userToken }) },
      'POST',
      { agent: 'helper', person: emailOf(login), ...body },
    );
  /** The tool's answer, or the whole body if there is none. */
  const call = async (login, userToken = undefined, { tool = 'who', ...more } = {}) => {
    const { body, text } = await ask(
      '/calls',
      login,
      { tool: `${label}__${tool}`, arguments: {}, ...more },
      userToken,
    );
    return body.result?.content[0].text ?? text;
  };
  return { upstream, label, call };
}
