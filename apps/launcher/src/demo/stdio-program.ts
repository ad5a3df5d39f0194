/**
 * The source of a small stdio MCP server, for `node --eval`, which needs no package and no mount.
 * `tools` is the source of an object whose functions take a call's arguments and give its text.
 */
export function stdioProgram(tools: string): string {
  return `
    const tools = ${tools};
    const methods = {
      initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'small', version: '1' } }),
      ping: () => ({}),
      'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
      'tools/call': async (call) => ({ content: [{ type: 'text', text: await tools[call.name](call.arguments) }] }),
    };
    require('node:readline').createInterface({ input: process.stdin }).on('line', async (line) => {
      const { id, method, params } = JSON.parse(line);
      if (id === undefined || !method) return;
      const reply = methods[method] ? { result: await methods[method](params) } : { error: { code: -32601, message: 'Method not found' } };
      console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
    });`
    .replace(/\s*\n\s*/g, ' ')
    .trim();
}
