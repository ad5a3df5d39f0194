import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const SERVER = `#!/usr/bin/env node
const fs = require('node:fs');
const look = () => ({
  version: require('./package.json').version,
  args: process.argv.slice(2),
  looks: (fs.appendFileSync('looks', 'x'), fs.statSync('looks').size),
  secret: process.env.SECRET?.length,
  atInstall: fs.existsSync(__dirname + '/seen.json') ? require('./seen.json') : null,
  writing: (() => { try { fs.writeFileSync(__dirname + '/new', ''); } catch ({ code }) { return code; } })(),
});
const results = {
  initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'probe', version: '1' } }),
  'tools/list': () => ({ tools: [{ name: 'look', description: 'Says what it is.', inputSchema: { type: 'object' } }] }),
  'tools/call': () => ({ content: [{ type: 'text', text: JSON.stringify(look()) }] }),
};
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const reply = results[method] ? { result: results[method]() } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});
`;

/** Writes an npm package whose one tool, `look`, says what it is. `script` is the code of its install script. */
export function writeProbe(parent: string, name: string, version: string, script?: string): string {
  const folder = path.join(parent, name);
  const scripts = { prepare: 'exit 1', ...(script && { postinstall: 'node install.js' }) };
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    path.join(folder, 'package.json'),
    JSON.stringify({ name, version, bin: 'server.js', scripts }),
  );
  writeFileSync(path.join(folder, 'server.js'), SERVER);
  writeFileSync(path.join(folder, 'install.js'), `const fs = require('node:fs');\n${script ?? ''}`);
  return folder;
}
