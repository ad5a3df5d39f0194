import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Command } from 'commander';
import { runProgram } from '#cli/program';
import { serveOnLoopback } from '#testing/loopback-server';

export const scratch = mkdtempSync(path.join(tmpdir(), 'toolgate-cli-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export function saved(name, content) {
  writeFileSync(path.join(scratch, name), content);
  return path.join(scratch, name);
}

export const environmentOf = ({ stack, id }) => ({
  TOOLGATE_HOME: scratch,
  TOOLGATE_ADMIN_URL: stack.adminUrl,
  TOOLGATE_KEY: stack.adminKey,
  TOOLGATE_WORKSPACE: id,
});

/** Runs a command in this process. `typed` makes stdin a terminal, at which each prompt gets the next answer. */
export function start(args, { env, stdin = '', typed = undefined, signal = new AbortController().signal }) {
  const terminal = {
    env,
    stdin: Object.assign(new PassThrough(), { isTTY: typed !== undefined }),
    stdout: new PassThrough(),
    stderr: new PassThrough(),
    watchForInterruption: () => signal,
  };
  const seen = { stdout: '', stderr: '' };
  terminal.stdout.on('data', (chunk) => (seen.stdout += chunk));
  terminal.stderr.on('data', (chunk) => {
    seen.stderr += chunk;
    if (/(not shown:|skips the server\):|\[y\/N\]) $/.test(String(chunk)))
      setImmediate(() => terminal.stdin.write(`${typed.shift()}\r`));
  });
  if (!typed) terminal.stdin.end(stdin);
  const words = typeof args === 'string' ? args.split(' ') : args;
  const ended = runProgram(new Command('toolgate'), words, terminal).then(async (code) => {
    await new Promise(setImmediate);
    return { code, ...seen };
  });
  return { seen, ended, closeOutput: () => terminal.stdout.destroy() };
}

export function cliOf(workspace, env = {}) {
  const run = (args, options = {}) =>
    start(args, { ...options, env: { ...environmentOf(workspace), ...env, ...options.env } }).ended;
  const ok = async (args, options = {}) => {
    const { code, stdout, stderr } = await run(args, options);
    if (code !== 0) throw new Error(`toolgate ${args} ended with ${code}: ${stdout}${stderr}`);
    return stdout;
  };
  const json = async (args, options = {}) =>
    JSON.parse(await ok([...(typeof args === 'string' ? args.split(' ') : args), '--json'], options));
  return { run, ok, json };
}

/** Stands between the CLI and the admin API, and lists the writes and all that succeeded. `intercept` returns true if it has answered. */
export async function adminProxy({ stack }, intercept = undefined) {
  const [writes, successes] = [[], []];
  const { origin } = await serveOnLoopback(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === 'GET' ? undefined : await buffer(request);
    if (body) writes.push(`${method} ${url}`);
    if (await intercept?.(`${method} ${url}`, response)) return;
    const answer = await fetch(stack.adminUrl + url, {
      method,
      body,
      headers: { authorization: headers.authorization },
    });
    if (answer.ok) successes.push(`${method} ${url}`);
    response.writeHead(answer.status).end(await answer.text());
  });
  return { writes, successes, env: { TOOLGATE_ADMIN_URL: origin } };
}
