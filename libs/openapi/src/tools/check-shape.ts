import { isObject, type JsonObject, numberOf, objectOf, objectsOf } from '#contracts/json';
import { JsonText } from '#contracts/json-text';
import { badArgument } from './arguments.js';

/** Past this many values and alternatives, the rest is left to the API. */
const MAX_STEPS = 20_000;

const WORDS: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  integer: 'an integer',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};

type Fault = [key: string, fault: string];

/**
 * Checks types, choices and which fields there are. Patterns and bounds are left to the API, since a document's pattern
 * could stall an executor. With `isText` the value will be sent as text, where 5 and "5" are the same.
 */
export function checkShape(key: string, value: unknown, schema: JsonObject, isText: boolean): void {
  const fault = faultOfShape(key, value, schema, isText);
  if (fault) throw badArgument(...fault);
}

export function faultOfShape(
  key: string,
  value: unknown,
  schema: JsonObject,
  isText: boolean,
): Fault | undefined {
  return new ShapeCheck(isText).faultOf(key, value, schema);
}

class ShapeCheck {
  private steps = 0;

  constructor(private readonly isText: boolean) {}

  faultOf(key: string, value: unknown, schema: JsonObject): Fault | undefined {
    // Many documents forget to say that null clears a field.
    if (value === null || value instanceof JsonText || ++this.steps > MAX_STEPS) return undefined;
    const types = [schema.type].flat().filter((type): type is string => Object.hasOwn(WORDS, String(type)));
    if (types.length > 0 && !types.some((type) => this.hasType(value, type)))
      return [key, `must be ${types.map((type) => WORDS[type]).join(' or ')}`];
    const choices: unknown = 'const' in schema ? [schema.const] : schema.enum;
    if (Array.isArray(choices) && typeof value !== 'object' && !this.isAmong(value, choices))
      return [key, `must be one of ${JSON.stringify(choices).slice(0, 500)}`];

    for (const [at, member, inner] of partsOf(key, value, schema)) {
      const fault = this.faultOf(at, member, inner);
      if (fault) return fault;
    }
    for (const options of [schema.anyOf, schema.oneOf]) {
      const faults = objectsOf(options).map((option) => this.faultOf(key, value, option));
      if (faults.length > 0 && faults.every(Boolean)) return closest(faults as Fault[]);
    }
    return isObject(value) ? faultOfFields(key, value, schema) : undefined;
  }

  private isAmong(value: unknown, choices: unknown[]): boolean {
    this.steps += choices.length / 20;
    return choices.some((choice) => choice === value || (this.isText && String(choice) === String(value)));
  }

  private hasType(value: unknown, type: string): boolean {
    if (type === 'null') return false;
    if (type === 'array') return Array.isArray(value);
    if (type === 'object') return isObject(value);
    const text = this.isText && typeof value === 'string' ? value : '';
    const number = numberOf(value);
    if (type === 'string')
      return (
        typeof value === 'string' || (this.isText && (number !== undefined || typeof value === 'boolean'))
      );
    if (type === 'boolean') return typeof value === 'boolean' || /^(true|false)$/.test(text);
    if (type === 'integer') return Number.isInteger(number) || /^-?\d+$/.test(text);
    return number !== undefined || /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text);
  }
}

function* partsOf(key: string, value: unknown, schema: JsonObject): Generator<[string, unknown, JsonObject]> {
  for (const part of objectsOf(schema.allOf)) yield [key, value, part];
  if (Array.isArray(value) && isObject(schema.items) && !schema.prefixItems)
    for (const [at, item] of value.entries()) yield [`${key}[${at}]`, item, schema.items];
  const properties = objectOf(schema.properties);
  for (const [name, member] of Object.entries(objectOf(value))) {
    const inner = Object.hasOwn(properties, name)
      ? properties[name]
      : !schema.patternProperties && schema.additionalProperties;
    if (isObject(inner)) yield [`${key}.${name}`, member, inner];
  }
}

function faultOfFields(key: string, value: JsonObject, schema: JsonObject): Fault | undefined {
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  const missing = required.map(String).find((name) => !Object.hasOwn(value, name));
  if (missing !== undefined) return [`${key}.${missing}`, 'is required'];
  if (schema.additionalProperties !== false || schema.patternProperties) return undefined;
  const unknown = Object.keys(value).find((name) => !Object.hasOwn(objectOf(schema.properties), name));
  return unknown === undefined ? undefined : [`${key}.${unknown}`, 'is not a field of it'];
}

/** The alternative that the value went deepest into is most likely the one that was meant. */
function closest(faults: Fault[]): Fault {
  const [key] = faults.reduce((one, other) => (other[0].length > one[0].length ? other : one));
  const said = new Set(faults.filter(([at]) => at === key).map(([, fault]) => fault));
  return [key, [...said].slice(0, 4).join(', or ')];
}
