import { chmodSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';

/** Writes the tiny server as a local npm package, in a new folder that the stack may mount. */
export function tinyPackage({ stack }): {
  folder: string;
  script: string;
  publish(version: string, tool?: string): void;
} {
  const folder = mkdtempSync(path.join(stack.mountable.folder, 'tiny-'));
  chmodSync(folder, 0o755);
  const script = path.join(folder, 'tiny.mjs');
  const source = readFileSync(path.join(packageRoot, 'e2e/hosted/tiny-server.mjs'), 'utf8');
  const publish = (version: string, tool = 'look'): void => {
    writeFileSync(script, `#!/usr/bin/env node\n${source.replace("'look'", `'${tool}'`)}`, { mode: 0o755 });
    writeFileSync(
      path.join(folder, 'package.json'),
      JSON.stringify({ name: 'tiny', version, bin: 'tiny.mjs' }),
    );
  };
  publish('1.0.0');
  return { folder, script, publish };
}
