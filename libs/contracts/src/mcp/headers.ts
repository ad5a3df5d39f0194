import { isObject, type JsonObject, numberOf, objectOf } from '../json.js';
import { HEADER_NAME } from '../names.js';

const BASE64_FORM = /^=\?base64\?(.*)\?=$/;
const PLAIN_FORM = /^([\x21-\x7e]([\t\x20-\x7e]*[\x21-\x7e])?)?$/;
/** Headers that belong to HTTP, MCP or Toolgate itself. */
export const RESERVED_HEADER =
  /^(host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|last-event-id|toolgate[^a-z\d]identity|(content|accept|proxy|mcp)(-.*)?)$/i;
/** Well-known settings, most of them of GitHub's server. Their values are no secret, and turn up in honest answers. */
export const SETTING_HEADER =
  /^(x-mcp-(toolsets|tools|exclude-tools|readonly|lockdown|insiders|features)|x-goog-user-project|user-agent)$/i;
export const PARAM_HEADER_PREFIX = 'mcp-param-';

export function encodeHeaderValue(value: string): string {
  return PLAIN_FORM.test(value) && !BASE64_FORM.test(value)
    ? value
    : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** Undefined if the value is malformed. */
export function decodeHeaderValue(value: string): string | undefined {
  const encoded = BASE64_FORM.exec(value)?.[1];
  if (encoded === undefined) return PLAIN_FORM.test(value) ? value : undefined;
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.toString('base64') === encoded ? bytes.toString() : undefined;
}

const TASK_METHODS = new Set(['tasks/get', 'tasks/update', 'tasks/cancel']);

/** What the Mcp-Name header of a request must say, if the method has one. */
export function mirroredName(method: string, params: JsonObject): string | undefined {
  const name =
    method === 'resources/read'
      ? params.uri
      : method === 'tools/call' || method === 'prompts/get'
        ? params.name
        : TASK_METHODS.has(method) && params.taskId;
  return typeof name === 'string' ? name : undefined;
}

/** An argument that a tool's schema marks with `x-mcp-header`. */
export interface MirroredParam {
  header: string;
  path: string[];
}

const SCHEMA_MAPS = new Set(['$defs', 'definitions', 'patternProperties', 'dependentSchemas']);
const INSTANCE_VALUES = new Set(['const', 'default', 'enum', 'examples']);

/** The mirrored arguments of an input schema, and what makes its annotations invalid, if anything does. */
export function mirroredParams(inputSchema: unknown): { params: MirroredParam[]; problem?: string } {
  const params: MirroredParam[] = [];
  const taken = new Set<string>();
  let problem: string | undefined;

  // `path` is null below anything other than a chain of `properties`.
  function visit(schema: unknown, path: string[] | null): void {
    if (Array.isArray(schema)) return schema.forEach((branch) => visit(branch, null));
    if (!isObject(schema)) return;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword === 'x-mcp-header') annotate(value, schema.type, path);
      else if (keyword === 'properties') {
        for (const [name, child] of Object.entries(objectOf(value))) visit(child, path && [...path, name]);
      } else if (SCHEMA_MAPS.has(keyword)) visit(Object.values(objectOf(value)), null);
      else if (!INSTANCE_VALUES.has(keyword)) visit(value, null);
    }
  }

  function annotate(name: unknown, type: unknown, path: string[] | null): void {
    const header = PARAM_HEADER_PREFIX + String(typeof name === 'string' && name).toLowerCase();
    if (typeof name !== 'string' || !HEADER_NAME.test(name))
      problem = 'x-mcp-header is not a valid header name';
    else if (!path?.length) problem = 'x-mcp-header is not on a plain property';
    else if (type !== 'string' && type !== 'integer' && type !== 'boolean') {
      problem = 'x-mcp-header is on a property that is not a string, integer or boolean';
    } else if (taken.has(header)) problem = 'two properties have the same x-mcp-header';
    else params.push({ header, path });
    taken.add(header);
  }

  visit(inputSchema, []);
  return problem ? { params: [], problem } : { params };
}

/** The value that a mirrored argument has in a call. Undefined if it has no header. */
export function mirroredValue({ path }: MirroredParam, args: unknown): string | number | boolean | undefined {
  const value = path.reduce((parent, name) => objectOf(parent)[name], args);
  return typeof value === 'string' || typeof value === 'boolean' ? value : numberOf(value);
}
