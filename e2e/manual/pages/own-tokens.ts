import { ScriptedUpstream } from '#testing/scripted-upstream';

const ownerOf = ({ headers }) => /^Bearer token-of-(\w+)$/.exec(headers.authorization ?? '')?.[1];

export async function prepare() {
  const crm = await ScriptedUpstream.start({
    tools: { whoami: (_args, request) => `You are ${ownerOf(request)}.` },
    intercept: (request, response) => !ownerOf(request) && response.writeHead(401).end(),
  });
  return { 'https://crm.example.com/mcp': crm.url };
}
