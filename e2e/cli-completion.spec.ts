import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { saved, scratch, start } from './cli/cli-runner.js';
import { TOOLGATE } from './launcher/launched-command.js';

const run = async (...args) => (await start(args, { env: {} }).ended).stdout;
const candidates = async (line) =>
  (await run('completion', 'candidates', '--', `toolgate ${line}`)).match(/^[^\t\n]+/gm) ?? [];

test.each([
  ['web', ['webhooks']],
  ['help rules ex', ['explain']],
  ['-w people --json sso unm', ['unmap']],
  ['completion ', ['bash', 'zsh', 'fish', 'help']],
  ['rules add up "a tool" ', ['allow', 'review', 'block']],
  ['rules add --agent My\\ bot up prompt:x r', ['review']],
  ['people invite ann@example.com --role ', ['member', 'auditor', 'power_user', 'admin']],
  ['people invite ann@example.com --role=p', ['--role=power_user']],
  ['webhooks add a --events call-finished,t', ['call-finished,tool-catalog-changed']],
  ['servers remove up --', ['--yes', '--help', '--workspace', '--json']],
  ['audit --dec', ['--decision']],
  ['audit --kind ch', ['change']],
  ['apply ', []],
  ['nothing ', []],
])('"toolgate %s" is completed without a running Toolgate', async (line, expected) => {
  expect(await candidates(line)).toEqual(expected);
});

test('bash completes by the real command', async () => {
  chmodSync(saved('toolgate', `#!/bin/sh\nexec "${TOOLGATE.join('" "')}" "$@"\n`), 0o755);
  const script = `${await run('completion', 'bash')}
    for COMP_LINE in 'toolgate st' 'toolgate rules update 1 --effect=b'; do
      COMP_POINT=\${#COMP_LINE}
      $(complete -p toolgate | sed 's/.*-F //')
      echo "\${COMPREPLY[*]}"
    done`;
  const env = { ...process.env, PATH: `${scratch}:${process.env.PATH}` };
  expect(spawnSync('bash', ['-c', script], { env, encoding: 'utf8' }).stdout).toBe('start status\nblock\n');
});
