import { cpSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';

/** The example file, and the group, person and agent that the page's commands name. */
export async function prepare({ workspace, folder }) {
  cpSync(path.join(packageRoot, 'examples/policies'), path.join(folder, 'examples/policies'), {
    recursive: true,
  });
  await workspace.api('POST /groups', { name: 'Contractors' });
  await workspace.api('POST /people', { email: 'carl@example.com' });
  await workspace.api('POST /agents', { name: 'night-bot' });
}
