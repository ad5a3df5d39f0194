import { isObject, type JsonObject, objectOf } from '#contracts/json';
import { RESERVED_HEADER, SETTING_HEADER } from '#contracts/mcp/headers';
import { HEADER_NAME } from '#contracts/names';
import { bareName } from '#policy/spelling';
import { AUTH_FIELDS, authOf } from './entry-auth.js';
import { type Fields, fieldsOf } from './entry-fields.js';
import { programOf } from './entry-program.js';
import { unwrapMcpRemote } from './mcp-remote.js';
import { standardise } from './placeholder-syntax.js';
import { mapTexts, withOwnVariables } from './placeholders.js';
import { type RemoteServer, textOf, Unimportable } from './remote-server.js';
import {
  denying,
  filterOfFields,
  isFilterField,
  isToolSettings,
  namesOf,
  strictest,
  type ToolFilter,
} from './tool-filter.js';

const URL_FIELDS = ['httpUrl', 'serverUrl', 'url', 'uri'];
/** Fields that are read, or that mean nothing for a server behind Toolgate. */
const KNOWN = new Set(
  [
    ...URL_FIELDS,
    'type',
    'transport',
    ...AUTH_FIELDS,
    'name',
    'command',
    'cmd',
    'args',
    'env',
    'environment',
    'envs',
    'env_keys',
    'env_vars',
    'source',
    'bundled',
    'cwd',
    'disabled',
    'enabled',
    'description',
    'gallery',
    'version',
  ].map(bareName),
);

/** Tells a server's entry from a section that holds entries. */
export function isEntry(value: unknown): boolean {
  const field = fieldsOf({ ...objectOf(objectOf(value).transport), ...objectOf(value) });
  return commandOf(field).words.length > 0 || URL_FIELDS.some((name) => textOf(field(name)));
}

export function readEntry(
  value: unknown,
): RemoteServer & { isDisabled: boolean; description?: string; tools: ToolFilter } {
  if (!isObject(value)) throw new Unimportable('It is not an object.');
  const field = fieldsOf({ ...objectOf(value.transport), ...value });
  const { ignoredTools = [], ...server } = mapTexts(remoteOf(field), standardise);
  const ignored = namesOf('--ignore-tool', ignoredTools);
  const malformed = server.headers.some(([name]) => !HEADER_NAME.test(name));
  if (malformed) throw new Unimportable('The name of a header is malformed.');

  // Toolgate has one way of signing in for each server, and writes the protocol's headers itself.
  const isKept = ([name, text]: [string, string]): boolean =>
    (!server.oauth || SETTING_HEADER.test(name)) && text !== '' && !RESERVED_HEADER.test(name);
  return {
    ...server,
    headers: server.headers.filter(isKept),
    leftOut: [
      ...server.leftOut,
      ...server.headers.filter((header) => !isKept(header)).map(([name]) => `the header ${name}`),
      ...Object.keys(value).filter((name) => !KNOWN.has(bareName(name)) && !isFilterField(name)),
      ...(Object.values(objectOf(field('tools'))).some(isToolSettings)
        ? ['the settings of single tools']
        : []),
    ],
    isDisabled:
      /^(true|yes|1)$/i.test(textOf(field('disabled')) ?? '') ||
      /^(false|no|0)$/i.test(textOf(field('enabled')) ?? ''),
    tools: strictest([
      filterOfFields(value),
      filterOfFields(objectOf(value.transport)),
      // mcp-remote ignores letter case, also in a name without a wildcard.
      { ...denying(ignored), patterns: ignored.filter((name) => name !== '*') },
    ]),
    description: textOf(field('description')),
  };
}

function remoteOf(field: Fields): RemoteServer {
  const type = textOf(field('type'))?.toLowerCase();
  const url = URL_FIELDS.map((name) => textOf(field(name))).find(Boolean);
  const { words, variables } = commandOf(field);
  if (words.length > 0 && (!url || type === 'stdio' || type === 'local')) {
    // Goose and Codex name the variables that come from the client's own environment.
    const passed = [field('env_keys'), field('env_vars')].flat().flatMap((name) => textOf(name) ?? []);
    return (
      unwrapMcpRemote(words, variables) ?? programOf(words, variables, passed, field('cwd') !== undefined)
    );
  }
  if (!url) throw new Unimportable('It has neither a URL nor a command.');
  // Goose fills a URL and its headers from the entry's `envs`.
  return mapTexts({ url, ...authOf(field) }, (text) => withOwnVariables(text, objectOf(field('envs'))));
}

/** opencode's command is a list, and in older versions of Zed it is an object. */
function commandOf(field: Fields): { words: string[]; variables: JsonObject } {
  const command = field('command') ?? field('cmd');
  const part = isObject(command) ? fieldsOf(command) : field;
  const program = isObject(command) ? part('path') : command;
  return {
    words: textOf(program) ? [program, part('args') ?? []].flat().map((word) => textOf(word) ?? '') : [],
    variables: objectOf(part('env') ?? part('environment') ?? part('envs')),
  };
}
