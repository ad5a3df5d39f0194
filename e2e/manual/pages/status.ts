import { ScriptedUpstream } from '#testing/scripted-upstream';

export async function prepare() {
  const crm = await ScriptedUpstream.start({
    tools: { search: () => 'Nothing was found.' },
    intercept: ({ headers }, response) =>
      headers.authorization !== 'Bearer a-new-token' && Boolean(response.writeHead(401).end()),
  });
  return { 'https://crm.example.com/mcp': crm.url };
}
