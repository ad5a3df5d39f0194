import { SET_BY_SANDBOX } from '#admin/hosted-programs';
import type { JsonObject } from '#contracts/json';
import { unwrapShell } from './mcp-remote.js';
import { type RemoteServer, textOf, Unimportable } from './remote-server.js';

export const STDIO_REASON = 'It runs as a local program (stdio)';

/** These describe the client's machine. */
const LOCAL_VARIABLE = /^(PATH|NODE_PATH|TMPDIR|APPDATA|SYSTEMROOT|USERPROFILE)$/i;

export function staysLocal(reason: string): Unimportable {
  return new Unimportable(`${STDIO_REASON}, and stays there. ${reason}`);
}

/** `passed` are the variables whose values the entry leaves to the client's environment. */
export function programOf(
  words: string[],
  variables: JsonObject,
  passed: string[],
  hasFolder: boolean,
): RemoteServer {
  const [command, ...args] = unwrapShell(words);
  if (!command) throw staysLocal('Its command needs a shell.');
  const given = Object.entries({
    ...Object.fromEntries(passed.map((name) => [name, `\${${name}}`])),
    ...variables,
  });
  if (given.some(([name]) => !/^[A-Za-z_]\w{0,127}$/.test(name)))
    throw staysLocal('The name of a variable is malformed.');
  const isLeftOut = ([name]: [string, unknown]): boolean =>
    LOCAL_VARIABLE.test(name) || SET_BY_SANDBOX.test(name);
  const env = given
    .filter((variable) => !isLeftOut(variable))
    .map(([name, value]): [string, string] => [
      name,
      typeof value === 'string' ? value : (textOf(value) ?? ''),
    ]);
  return {
    ...{ url: '', headers: [], program: { command, args, env } },
    leftOut: [
      ...given.filter(isLeftOut).map(([name]) => `the variable ${name}`),
      ...(hasFolder ? ['cwd'] : []),
    ],
  };
}
