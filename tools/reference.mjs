// Writes the pages of docs/reference that come from the code.
// With --check it writes nothing, and fails if a page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { packageRoot } from './bootstrap/paths.mjs';
import { commandsPage } from './reference/commands-page.mjs';
import { errorsPage } from './reference/errors-page.mjs';
import { routesPage } from './reference/routes-page.mjs';
import { settingsPage } from './reference/settings-page.mjs';

const HEADER = '<!-- Generated from the code by `npm run generate`. Do not edit. -->';
const pages = { settings: settingsPage, commands: commandsPage, routes: routesPage, errors: errorsPage };

for (const [name, blocksOf] of Object.entries(pages)) {
  const file = path.join(packageRoot, `docs/reference/${name}.md`);
  const options = { ...(await resolveConfig(file)), filepath: file };
  const text = await format([HEADER, ...(await blocksOf())].join('\n\n'), options);
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (text !== readFileSync(file, 'utf8'))
    throw new Error(`docs/reference/${name}.md is out of date: run "npm run generate".`);
}
