import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startExchangingProvider } from '../../exchange/exchanging-provider.js';

export async function prepare({ workspace, env }) {
  const provider = await startExchangingProvider(`${workspace.stack.adminUrl}/oauth/sso/callback`);
  env.USER_TOKEN = await provider.tokenOf('ada');
  const personOf = ({ headers }) => provider.personOf(headers.authorization?.slice('Bearer '.length));
  const crm = await ScriptedUpstream.start({
    tools: { whoami: (_args, request) => personOf(request) },
    intercept: async (request, response) => !(await personOf(request)) && response.writeHead(401).end(),
  });
  return {
    'https://crm.example.com': new URL(crm.url).origin,
    'https://id.example.com': provider.idp.issuer,
  };
}
