import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { CliError } from './cli-error.js';
import { Output, printable } from './output.js';
import type { Terminal } from './terminal.js';
import { readText } from './text-file.js';

export interface Question {
  /** On stdin, the answer is a line with this name, as in NAME=value. */
  name: string;
  hint?: string;
}

async function confirm(terminal: Terminal, question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await ask(terminal, `${question} [y/N] `, false));
}

/** For an answer that is no secret. Without a terminal there is none. */
export async function askText(terminal: Terminal, question: string): Promise<string> {
  return terminal.stdin.isTTY ? ask(terminal, `${question}: `, false) : '';
}

/** Asks before something that cannot be undone, unless --yes was given. Lines before the question say what is lost. */
export async function requireConsent(
  terminal: Terminal,
  lines: string | string[],
  isGiven?: boolean,
): Promise<void> {
  if (isGiven) return;
  const losses = [lines].flat();
  const question = losses.pop()!;
  if (!terminal.stdin.isTTY)
    throw new CliError('invalid', `${question} Nothing was changed: add --yes.`, losses);
  new Output(terminal, false).remark(...losses);
  if (!(await confirm(terminal, question))) throw new CliError('interrupted', 'Nothing was changed.');
}

type Doubt = string | false | undefined;

/** For the commands that scripts may run without --yes: only a person is asked, and only if there is a question. */
export async function askIfAttended(
  terminal: Terminal,
  isGiven: boolean | undefined,
  questionOf: () => Doubt | Promise<Doubt>,
): Promise<void> {
  const question = !isGiven && terminal.stdin.isTTY && (await questionOf());
  if (question) await requireConsent(terminal, question);
}

/** Asks for secrets that a command cannot do without. A single one is the whole of stdin; several are NAME=value lines. */
export async function requireSecrets(terminal: Terminal, names: string[]): Promise<string[]> {
  const secrets =
    names.length === 1 && !terminal.stdin.isTTY
      ? new Map([[names[0]!, (await readText(terminal.stdin, 'stdin')).trim()]])
      : await askSecrets(
          terminal,
          names.map((name) => ({ name })),
          names.length > 1,
        );
  const missing = names.filter((name) => !secrets.get(name));
  if (missing.length === 0) return names.map((name) => secrets.get(name)!);
  const form = names.length > 1 ? 'each to stdin as a line NAME=value' : 'it to stdin';
  throw new CliError(
    'invalid',
    `No value for ${missing.join(', ')}. Type it at the prompt, or write ${form}.`,
  );
}

/** Asks for a secret that is stored already. An empty answer, or an empty stdin, keeps that one. */
export async function askForReplacement(terminal: Terminal, name: string): Promise<string | undefined> {
  if (!terminal.stdin.isTTY) return (await readText(terminal.stdin, 'stdin')).trim() || undefined;
  return (await askSecrets(terminal, [{ name, hint: 'Enter keeps the stored one' }])).get(name);
}

/** Reads secrets from a hidden prompt, or with `mayReadStdin` from NAME=value lines. What is not answered is left out. */
export async function askSecrets(
  terminal: Terminal,
  questions: Question[],
  mayReadStdin = false,
): Promise<Map<string, string>> {
  if (!terminal.stdin.isTTY)
    return mayReadStdin ? parseAssignments(await readText(terminal.stdin, 'stdin')) : new Map();
  const answers = new Map<string, string>();
  for (const { name, hint } of questions) {
    const answer = await ask(terminal, `${name}${hint ? ` (${hint})` : ''}, not shown: `, true);
    if (answer) answers.set(name, answer);
  }
  return answers;
}

/** This avoids `util.parseEnv`, which would cut a token short at a "#". */
function parseAssignments(text: string): Map<string, string> {
  const values = new Map<string, string>();
  text.split('\n').forEach((line, index) => {
    if (/^\s*(#|$)/.test(line)) return;
    const [, name, , value] = /^(?:export\s+)?([^=]+?)\s*=\s*(["']?)(.*)\2$/.exec(line.trim()) ?? [];
    // The line is not quoted: it may be a bare secret.
    if (!name) throw new CliError('invalid', `Line ${index + 1} of stdin is not NAME=value.`);
    if (values.has(name))
      throw new CliError('invalid', `Line ${index + 1} of stdin gives a name a second time.`);
    if (value) values.set(name, value);
  });
  return values;
}

function ask({ stdin, stderr }: Terminal, question: string, isHidden: boolean): Promise<string> {
  // Readline turns the terminal's echo off and echoes to its own output, which for a secret leads nowhere.
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: stdin, output: isHidden ? nowhere : stderr, terminal: true });
  return new Promise<string>((resolve, reject) => {
    lines.once('close', () => reject(new CliError('interrupted', 'Nothing was changed.')));
    lines.question(printable(question), (answer) => resolve(answer.trim()));
    if (isHidden) stderr.write(printable(question));
  }).finally(() => {
    lines.close();
    if (isHidden) stderr.write('\n');
  });
}
