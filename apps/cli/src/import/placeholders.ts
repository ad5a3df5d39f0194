import type { JsonObject } from '#contracts/json';
import { hasPlaceholder, PLACEHOLDER, standardise } from './placeholder-syntax.js';
import { type RemoteServer, textOf } from './remote-server.js';

/** One of VS Code's `inputs`. */
export interface Input {
  description?: string;
  default?: string;
}

export interface Placeholder {
  name: string;
  description?: string;
  /** The file's own default. */
  fallback?: string;
}

const BLANK = /\$\{blank:([^{}]+)\}/g;
const SAYS_NOTHING = /^(secret|(replace|change)[_-]?me)$/i;

export function placeholdersOf(server: RemoteServer, inputs: Map<string, Input>): Placeholder[] {
  const found: Placeholder[] = [];
  fill(server, inputs, (placeholder) => (found.push(placeholder), ''));
  return found;
}

/** The values come from the caller alone: no environment and no other file is read, here or in Toolgate. */
export function fill(
  server: RemoteServer,
  inputs: Map<string, Input>,
  valueOf: (placeholder: Placeholder) => string,
): RemoteServer {
  return mapTexts(server, (text) =>
    text.replace(
      PLACEHOLDER,
      (_, source: string | undefined, name: string, sign?: string, written?: string) => {
        const input = source === 'input' ? inputs.get(name) : undefined;
        // What follows ":?" is a complaint, and no default.
        const fallback = (sign === '?' ? undefined : written) ?? input?.default;
        return valueOf({
          name,
          description: input?.description,
          fallback: fallback && hasPlaceholder(fallback) ? undefined : fallback,
        });
      },
    ),
  );
}

/** Fills in the variables that an entry sets for itself. */
export function withOwnVariables(text: string, variables: JsonObject): string {
  return standardise(text).replace(
    PLACEHOLDER,
    (whole, source: string | undefined, name: string) =>
      (!source && Object.hasOwn(variables, name) && textOf(variables[name])) || whole,
  );
}

/** Two servers that both say <token> do not mean the same one, so a blank that several have is named after each label. */
export function separateBlanks<Item extends { label?: string; server?: RemoteServer }>(
  given: Item[],
): Item[] {
  const items = given.map((item) => (item.server ? { ...item, server: namedByField(item.server) } : item));
  const names = items.flatMap(({ server }) =>
    server ? [...new Set(placeholdersOf(server, new Map()).map(({ name }) => name))] : [],
  );
  return items.map((item) => {
    const separate = (whole: string, name: string): string =>
      names.indexOf(name) === names.lastIndexOf(name) ? whole : `\${blank:${item.label}.${name}}`;
    return item.server
      ? { ...item, server: mapTexts(item.server, (text) => text.replace(BLANK, separate)) }
      : item;
  });
}

/** Nor are two blanks of one server the same value if their name says nothing, as for a client's id and its secret. */
function namedByField<Server extends RemoteServer>(server: Server): Server {
  const names = placeholdersOf(server, new Map()).map(({ name }) => name);
  return mapTexts(server, (text, field) => {
    let count = 0;
    return text.replace(BLANK, (whole, name: string) => {
      if (!SAYS_NOTHING.test(name) || names.indexOf(name) === names.lastIndexOf(name)) return whole;
      return `\${blank:${field}${++count > 1 ? `.${count}` : ''}}`;
    });
  });
}

/** Changes each text of a server that may hold a placeholder. */
export function mapTexts<Server extends RemoteServer>(
  server: Server,
  change: (text: string, field: string) => string,
): Server {
  const { url, headers, oauth, program } = server;
  const settings = Object.entries(oauth ?? {}).map(([name, value]) => [
    name,
    typeof value === 'string' ? change(value, name) : value,
  ]);
  return {
    ...server,
    url: change(url, 'url'),
    headers: headers.map(([name, value]) => [name, change(value, name)]),
    ...(program && {
      program: { ...program, env: program.env.map(([name, value]) => [name, change(value, name)]) },
    }),
    oauth: oauth && (Object.fromEntries(settings) as typeof oauth),
  };
}
