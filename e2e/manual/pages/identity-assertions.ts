import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { freePort } from '#launcher/system/ports';

const EXAMPLE = 'examples/identity-server/main.ts';

export async function prepare({ workspace, env }) {
  const { edgeUrl } = workspace.stack;
  Object.assign(env, {
    PORT: String(await freePort()),
    ISSUER: `${edgeUrl}/workspaces/${workspace.id}`,
    JWKS_URL: `${edgeUrl}/.well-known/toolgate/jwks.json`,
  });
  return {
    [EXAMPLE]: path.join(packageRoot, EXAMPLE),
    'http://127.0.0.1:7300': `http://127.0.0.1:${env.PORT}`,
  };
}
