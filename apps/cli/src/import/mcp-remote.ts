import { type JsonObject, objectOf } from '#contracts/json';
import { withOwnVariables } from './placeholders.js';
import { type RemoteServer, textOf, Unimportable } from './remote-server.js';

const PROGRAM = /(^|[\\/])mcp-remote(@[^\\/]+|\.cmd|[\\/]dist[\\/]proxy\.js)?$/i;
/** What may come before mcp-remote without doing anything of its own. */
const RUNNER = /(^|[\\/])(npx|bunx|pnpx|npm|pnpm|yarn|bun|node|cmd|wsl|exec|dlx|x)(\.exe|\.cmd)?$|^-|^\/c$/i;
const SHELL = /(^|[\\/])(sh|bash|zsh|cmd)(\.exe)?$/i;
/** Flags about the local process or the transport, which Toolgate finds out itself. */
const IMMATERIAL =
  /^--(allow-http|debug|silent|transport|protocol|host|bind-host|callback-path|ipv4|no-oauth|auth-timeout)$/;

/** The server behind a command that only runs mcp-remote; undefined for any other command. */
export function unwrapMcpRemote(command: string[], env: JsonObject): RemoteServer | undefined {
  const words = unwrapShell(command);
  const at = words.findIndex(
    (word, index) => PROGRAM.test(word) && !/^(-p|--package)$/.test(words[index - 1] ?? ''),
  );
  if (at < 0 || !words.slice(0, at).every((word) => RUNNER.test(word) || PROGRAM.test(word)))
    return undefined;

  // mcp-remote fills these from its environment. Only what the entry itself sets is known here.
  const args = words.slice(at + 1).map((word) => withOwnVariables(word, env));
  const flags = args.filter((word) => word.startsWith('--')).map((word) => word.replace(/[=\s].*/s, ''));
  const valuesOf = (flag: string): string[] => args.filter((_, index) => args[index - 1] === flag);
  const url = args.find(
    (word, index) =>
      !word.startsWith('-') && !/^--(header|transport|ignore-tool$)/.test(args[index - 1] ?? ''),
  );
  if (!url) throw new Unimportable('mcp-remote is given no URL.');
  if (flags.includes('--header-file') || flags.includes('--header-command'))
    throw new Unimportable(
      'Its headers come from a file or a command. Use "toolgate servers add --header NAME".',
    );

  const headers = valuesOf('--header').map((line): [string, string] => {
    const [, name, value] = /^([\w-]+)\s*:\s*(.*)$/s.exec(line) ?? [];
    if (!name) throw new Unimportable('A --header is not in the form "Name: value".');
    return [name, value!];
  });
  const used = new Set(valuesOf('--header').length > 0 ? ['--header'] : []);
  const take = (flag: string): string | undefined => (used.add(flag), valuesOf(flag)[0]);
  const has = (flag: string): boolean => (used.add(flag), flags.includes(flag));
  const client = inlineJson(take('--static-oauth-client-info'));
  const settings = {
    clientId: textOf(client.client_id),
    clientSecret: textOf(client.client_secret),
    scope: textOf(inlineJson(take('--static-oauth-client-metadata')).scope),
    issuer: take('--authorization-server'),
    tokenEndpoint: take('--token-endpoint'),
    sendResource: has('--disable-resource-parameter') ? false : undefined,
  };
  used.add('--ignore-tool');
  const ignoredTools = [
    ...valuesOf('--ignore-tool'),
    ...args.flatMap((word) => /^--ignore-tool[=\s]+(.*)/s.exec(word)?.[1] ?? []),
  ];
  const type = has('--client-credentials') ? 'client_credentials' : 'oauth';
  return {
    url,
    headers,
    ...(ignoredTools.length > 0 && { ignoredTools }),
    oauth: Object.values(settings).some((value) => value !== undefined) ? { type, ...settings } : undefined,
    leftOut: [...new Set(flags)].filter((flag) => !used.has(flag) && !IMMATERIAL.test(flag)),
  };
}

/** A whole command line may stand in `command`, or after `sh -c`. */
export function unwrapShell([program = '', ...args]: string[]): string[] {
  const isScript = SHELL.test(program) && args.length === 2 && /^(-l?c|\/c)$/i.test(args[0]!);
  if (!isScript && args.length > 0) return [program, ...args];
  const words = (isScript ? args[1]! : program).match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  if (words.some((word) => /^[|&;<>]|;$|`|\$\(/.test(word))) return [];
  // To a shell, $NAME is a placeholder as well.
  return words.map((word) =>
    word
      .replace(/"([^"]*)"|'([^']*)'/g, '$1$2')
      .replace(/\$(\w+)/g, (whole, name: string) => (isScript ? `\${${name}}` : whole)),
  );
}

function inlineJson(text = '{}'): JsonObject {
  try {
    return objectOf(JSON.parse(text));
  } catch {
    throw new Unimportable(
      'Its OAuth client is in another file, or is not JSON. Use "toolgate servers add --auth oauth".',
    );
  }
}
