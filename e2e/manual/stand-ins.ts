import { existsSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { serveOnLoopback } from '#testing/loopback-server';

/** What replaces the manual's example addresses on every page. */
export async function commonStandIns({ workspace, everythingUrl }) {
  const accepting = await serveOnLoopback((request, response) =>
    request.resume().on('end', () => response.end('{}')),
  );
  return {
    'http://127.0.0.1:8080': workspace.stack.adminUrl,
    'http://127.0.0.1:8081': workspace.stack.edgeUrl,
    '/workspaces/default': `/workspaces/${workspace.id}`,
    'https://mcp.example.com/mcp': everythingUrl,
    'https://hooks.example.com': accepting.origin,
    'npx -y @modelcontextprotocol/inspector@latest': path.join(
      packageRoot,
      'node_modules/.bin/mcp-inspector',
    ),
  };
}

/** Runs `prepare` of pages/NAME.ts, if the page has such a file. */
export async function ownStandIns(page: string, scene) {
  const file = path.join(packageRoot, 'e2e/manual/pages', `${path.basename(page)}.ts`);
  return (existsSync(file) && (await (await import(file)).prepare(scene))) || {};
}
