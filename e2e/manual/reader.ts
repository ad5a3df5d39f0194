import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { connectionFileIn, defaultAgentKeyFileIn } from '#launcher/home/home-paths';
import { shellQuote } from '#launcher/system/shell-quote';
import { TestWorkspace } from '#testing/test-workspace';

/** The workspace, folders and environment with which a reader begins a page. */
export async function setUpReader(page: string, { stack, registry, deadEnd, everythingUrl }) {
  const [isTutorial, isGuide] = [page === 'tutorial', page.startsWith('guides/')];
  const workspace = isTutorial ? TestWorkspace.default() : await TestWorkspace.create(stack);
  if (isGuide) await workspace.addServer('everything', everythingUrl, { acceptChanges: undefined });
  const { key } = await workspace.addAgent(isGuide ? ['everything'] : [], { name: 'default' });

  const root = mkdtempSync(path.join(stack.mountable.folder, 'reader-'));
  const [folder, bin, home] = ['work', 'bin', '.toolgate'].map((name) => path.join(root, name));
  for (const each of [folder, bin, home]) mkdirSync(each);
  const { adminUrl, edgeUrl, natsUrl, adminKey } = stack;
  writeFileSync(connectionFileIn(home), JSON.stringify({ adminUrl, edgeUrl, natsUrl, adminKey }));
  writeFileSync(defaultAgentKeyFileIn(home), `${key}\n`);
  // Not bin/toolgate.mjs, which would look for stale builds at every command.
  const main = shellQuote(path.join(packageRoot, 'dist/apps/cli/src/main.js'));
  writeFileSync(path.join(bin, 'toolgate'), `#!/bin/sh\nexec node ${main} "$@"\n`, { mode: 0o755 });

  const env = {
    HOME: root,
    PATH: [bin, path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    ...deadEnd.env,
    // curl reads this one in lower case only.
    http_proxy: deadEnd.env.HTTP_PROXY,
    NODE_USE_ENV_PROXY: '1',
    NODE_NO_WARNINGS: '1',
    NODE_COMPILE_CACHE: path.join(stack.mountable.folder, 'compiled'),
    npm_config_registry: registry.url,
    npm_config_update_notifier: 'false',
    MCP_INSPECTOR_SECRET_STORE: 'memory',
    ...(!isTutorial && {
      TOOLGATE_ADMIN_URL: adminUrl,
      TOOLGATE_EDGE_URL: edgeUrl,
      TOOLGATE_WORKSPACE: workspace.id,
      TOOLGATE_KEY: adminKey,
      TOOLGATE_AGENT_KEY: key,
    }),
  };
  return { workspace, root, folder, env, registry, everythingUrl };
}
