import { isObject } from '#contracts/json';
import { foldName } from '#contracts/json-names';
import { JsonText, textOfJson } from '#contracts/json-text';
import type { OperationParameter } from '#contracts/providers/operation';
import { badArgument } from './arguments.js';

/** A value on its way into a request. `key` is what an error calls it. */
export interface Field extends Pick<OperationParameter, 'name' | 'style' | 'explode'> {
  key: string;
  value: unknown;
}

type Encode = (text: string) => string;

const DELIMITERS: Partial<Record<string, string>> = {
  spaceDelimited: ' ',
  pipeDelimited: '|',
  tabDelimited: '\t',
};

/** Leaves only what has no meaning anywhere in a URL. */
export function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** What is nested deeper than a style can express goes as JSON. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : textOfJson(value);
}

/** The styles of a path and a header: simple, label and matrix. */
export function expand(field: Field, encode: Encode): string {
  const { style, explode = false, value } = field;
  if (style === 'json') return encode(textOfJson(value));
  const parts = partsOf(field, encode, explode);
  if (style === 'label') return `.${parts.join(explode ? '.' : ',')}`;
  const delimiter = DELIMITERS[style ?? ''];
  if (delimiter) return delimited(field, delimiter, encode);
  if (style !== 'matrix') return parts.join(',');
  if (explode && isObject(value)) return parts.map((part) => `;${part}`).join('');
  const name = encode(field.name);
  return (explode ? parts : [parts.join(',')]).map((part) => `;${name}${part && '='}${part}`).join('');
}

/** The names and values of a query or form, encoded. `declared` are the names of all its fields, given or not. */
export function pairsOf(field: Field, declared: string[], encode: Encode): [string, string][] {
  const { key, name, value, style = 'form', explode = style === 'form' } = field;
  if (style === 'json') return [[encode(name), encode(textOfJson(value))]];
  if (style === 'deepObject')
    return nested(key, name, readable(key, value)).map(([path, text]) => [encode(path), encode(text)]);
  if (explode && isObject(value)) {
    const others = new Set(declared.filter((other) => other !== name).map(rootOf));
    return membersOf(value).flatMap(([member, inner]) => {
      // Its fields stand beside the other parameters, and must not pass for one of them.
      if (others.has(rootOf(member)))
        throw badArgument(`${key}.${member}`, 'is the name of another parameter');
      return itemsOf(inner).map((item): [string, string] => [encode(member), encode(textOf(item))]);
    });
  }
  const parts = partsOf(field, encode, false);
  if (explode || parts.length === 0) return parts.map((part) => [encode(name), part]);
  const delimiter = DELIMITERS[style];
  return [[encode(name), delimiter ? delimited(field, delimiter, encode) : parts.join(',')]];
}

export function itemsOf(value: unknown): unknown[] {
  return (Array.isArray(value) ? (value as unknown[]) : [value]).filter((item) => item !== null);
}

export function membersOf(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, member]) => member !== null && member !== undefined);
}

export function readable(key: string, value: unknown): unknown {
  if (value instanceof JsonText) throw badArgument(key, 'has too many values');
  return value;
}

function partsOf({ key, value }: Field, encode: Encode, asAssignments: boolean): string[] {
  if (!isObject(value)) return itemsOf(readable(key, value)).map((item) => encode(textOf(item)));
  const pairs = membersOf(value).map(([name, member]) => [encode(name), encode(textOf(member))]);
  return asAssignments ? pairs.map((pair) => pair.join('=')) : pairs.flat();
}

/** These delimiters are encoded themselves, so one inside an item would make two of it. */
function delimited(field: Field, delimiter: string, encode: Encode): string {
  const parts = partsOf(field, (text) => text, false);
  if (typeof field.value === 'object' && parts.some((part) => part.includes(delimiter)))
    throw badArgument(field.key, `cannot have ${JSON.stringify(delimiter)} in an item`);
  return encode(parts.join(delimiter));
}

/** As `a[b][0][c]`, which is how Stripe reads it. */
function nested(key: string, path: string, value: unknown): [string, string][] {
  if (!Array.isArray(value) && !isObject(value)) return [[path, textOf(value)]];
  return membersOf(value).flatMap(([name, member]) => {
    if (/^$|[[\]]/.test(name)) throw badArgument(key, 'cannot have a name that is empty or has a bracket');
    return nested(key, `${path}[${name}]`, member);
  });
}

function rootOf(name: string): string {
  return foldName(name.replace(/^[\s[\]]+/, '').split(/[[\]\0]/, 1)[0]!);
}
