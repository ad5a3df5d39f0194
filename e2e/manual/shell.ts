import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '#launcher/system/shell-quote';

const LIMIT_MS = 180_000;
const MARKER = '\n--- the next block ---\n';
const PRELUDE = `
expect_exit() { [ "$1" = "$2" ] || { echo "The command exited with $1, not with $2."; exit 1; }; }
api() { curl -sS -X "$1" "$TOOLGATE_ADMIN_URL/api/v1/workspaces/$TOOLGATE_WORKSPACE$2" -H "Authorization: Bearer $TOOLGATE_KEY" -d "\${3:-}"; echo; }
`;

function scriptOf({ commands, file, content }) {
  if (file)
    return `mkdir -p ${shellQuote(path.dirname(file))}; printf %s ${shellQuote(content)} > ${shellQuote(file)}`;
  return commands.replace(/ +# exits with (\d+)$/gm, ' && expect_exit 0 $1 || expect_exit $$? $1');
}

/** Runs the examples in one shell, and gives the output of each one that was begun. */
export async function runInShell(examples, { root, folder, env }) {
  const [script, log] = [path.join(root, 'page.sh'), path.join(root, 'page.log')];
  const blocks = examples.map((example) => `printf %s ${shellQuote(MARKER)}\n${scriptOf(example)}`);
  writeFileSync(script, [`exec >>${shellQuote(log)} 2>&1`, PRELUDE, ...blocks].join('\n'));
  // A process group of its own, so that what an example left in the background ends with the page.
  const shell = spawn('bash', ['-e', script], { cwd: folder, env, stdio: 'ignore', detached: true });
  const stop = () => {
    try {
      process.kill(-shell.pid, 'SIGKILL');
    } catch {
      // Nothing of the group is left.
    }
  };
  const limit = setTimeout(stop, LIMIT_MS);
  const [code] = await once(shell, 'exit');
  clearTimeout(limit);
  stop();
  return { code, outputs: readFileSync(log, 'utf8').split(MARKER).slice(1) };
}
