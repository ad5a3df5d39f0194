import type { JsonObject } from '#contracts/json';
import type { Operation } from '#contracts/providers/operation';
import { type Argument, argumentsOf, badArgument, BODY } from './arguments.js';
import { contentOf } from './body.js';
import { checkShape } from './check-shape.js';
import { methodOf } from './definition.js';
import { pathOf } from './path.js';
import { expand, type Field, pairsOf, percentEncode } from './styles.js';

const MAX_HEADER_LENGTH = 8192;

export interface OperationRequest {
  method: string;
  path: string;
  /** Encoded, and without the "?". */
  query: string;
  headers: Record<string, string>;
  body: Buffer;
}

/** The request that a call of an endpoint's tool stands for. It throws, with the argument's name, if one does not fit. */
export function requestOf(endpoint: string, operation: Operation, args: JsonObject): OperationRequest {
  const all = argumentsOf(endpoint, operation);
  const { body, accept } = operation;
  // Some clients send null for what the model has left out.
  const has = (key: string): boolean =>
    Object.hasOwn(args, key) && args[key] !== null && args[key] !== undefined;
  checkNames(all, operation, args, has);
  const given = all.filter(({ key }) => has(key));
  for (const { key, parameter } of given)
    checkShape(key, args[key], parameter.schema, parameter.style !== 'json');

  const fieldsIn = (place: string): Field[] =>
    given.flatMap(({ key, parameter }) =>
      parameter.in === place ? { ...parameter, key, value: args[key] } : [],
    );
  const declared = all.flatMap(({ parameter }) => (parameter.in === 'header' ? [] : parameter.name));
  const pairs = fieldsIn('query').flatMap((field) => pairsOf(field, declared, percentEncode));
  const content = body && has(BODY) ? contentOf(body, args[BODY]) : undefined;
  return {
    method: methodOf(endpoint, operation),
    path: pathOf(endpoint, all, args),
    query: pairs.map((pair) => pair.join('=')).join('&'),
    headers: {
      ...(accept && { accept }),
      ...Object.fromEntries(fieldsIn('header').map((field) => [field.name.toLowerCase(), headerOf(field)])),
      ...(content && { 'content-type': content.type }),
    },
    body: content?.bytes ?? Buffer.alloc(0),
  };
}

function checkNames(
  all: Argument[],
  { body }: Operation,
  args: JsonObject,
  has: (key: string) => boolean,
): void {
  const known = new Map(all.map(({ key, parameter }) => [key, parameter.required]));
  if (body) known.set(BODY, body.required);
  const unknown = Object.keys(args).find((key) => !known.has(key));
  if (unknown !== undefined) {
    const names = [...known.keys()].join(', ').slice(0, 1000) || 'none';
    throw badArgument(unknown, `is not an argument of this operation, which takes ${names}`);
  }
  for (const [key, isRequired] of known) if (isRequired && !has(key)) throw badArgument(key, 'is required');
}

export function headerOf(field: Field): string {
  const plain = expand(field, (text) => text);
  // JSON can spell any character in ASCII.
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const text = field.style === 'json' ? plain.replace(/[^\x20-\x7e]/g, escape) : plain;
  if (text.length > MAX_HEADER_LENGTH || /[^\x20-\x7e]/.test(text))
    throw badArgument(
      field.key,
      `is a header, and can have only ${MAX_HEADER_LENGTH} printable ASCII characters`,
    );
  return text;
}
