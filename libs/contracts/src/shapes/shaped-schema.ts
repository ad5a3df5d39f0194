import { isObject, type JsonObject, numberOf, objectOf, sortedJson } from '../json.js';
import type { FixedArguments } from './fixed-arguments.js';
import { referredTo, withMendedReferences } from './local-references.js';

const COMBINED = ['allOf', 'anyOf', 'oneOf'];
const DEPENDENT = ['dependentRequired', 'dependentSchemas', 'dependencies'];
/** References can make a small schema into a huge one. */
const MAX_FOLLOWED = 200;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** An input schema for the arguments that are left to the caller. Where it cannot be exact it takes more: the upstream checks the call. */
export function schemaWithout(schema: JsonObject, fixed: FixedArguments): JsonObject {
  const pruned = new Pruner(schema).prune(schema, fixed) as JsonObject;
  return pruned === schema ? schema : withMendedReferences(pruned, schema);
}

/** The fixed arguments that a schema does not describe, each with the names that it has in that place. */
export function undescribedIn(
  root: JsonObject,
  fixed: FixedArguments,
  schemas: unknown[] = [root],
  prefix = '',
): { path: string; known: string[] }[] {
  const described = Map.groupBy(
    partsOf(root, schemas).flatMap(({ properties }) => Object.entries(objectOf(properties))),
    ([name]) => name,
  );
  // An object that names no field, such as a map of labels, takes any.
  if (prefix && described.size === 0) return [];
  return Object.keys(fixed.values).flatMap((name) => {
    const [own, fields] = [described.get(name)?.map(([, schema]) => schema), fixed.merged.get(name)];
    if (!own) return [{ path: prefix + name, known: [...described.keys()].map((each) => prefix + each) }];
    return fields ? undescribedIn(root, fields, own, `${prefix}${name}.`) : [];
  });
}

/** The schemas that speak of the same value as these. */
function partsOf(root: JsonObject, schemas: unknown[]): JsonObject[] {
  const parts = new Set(schemas.filter(isObject));
  for (const part of parts) {
    const others = [
      referredTo(root, part.$ref),
      part.then,
      part.else,
      ...COMBINED.flatMap((key) => listOf(part[key])),
    ];
    for (const other of others.filter(isObject)) parts.add(other);
  }
  return [...parts];
}

/** Each method gives the very value that it was given if nothing in that is about a fixed argument. */
class Pruner {
  private followed = 0;

  constructor(private readonly root: JsonObject) {}

  prune(schema: unknown, fixed: FixedArguments): unknown {
    if (!isObject(schema)) return schema;
    const next: JsonObject = { ...schema };
    const isTouched = (key: string): boolean => this.prune(schema[key], fixed) !== schema[key];
    this.pruneProperties(next, fixed);
    this.pruneCombined(next, fixed);
    for (const key of DEPENDENT.filter((each) => isObject(schema[each])))
      next[key] = this.members(schema[key] as JsonObject, (name, demand) =>
        fixed.withholds(name)
          ? undefined
          : Array.isArray(demand)
            ? freeNames(demand, fixed)
            : this.prune(demand, fixed),
      );
    // Without its fixed argument, a condition would hold where it does not.
    if (isTouched('not')) next.not = undefined;
    if (isTouched('if')) next.if = next.then = next.else = undefined;
    else for (const key of ['then', 'else']) next[key] = this.prune(schema[key], fixed);
    for (const key of ['default', 'example']) if (mentions(schema[key], fixed)) next[key] = undefined;
    if (listOf(schema.examples).some((each) => mentions(each, fixed))) next.examples = undefined;

    const target = ++this.followed > MAX_FOLLOWED ? undefined : referredTo(this.root, schema.$ref);
    if (schema.$ref === undefined) this.followed--;
    const inlined = this.prune(target, fixed);
    if (inlined !== target) Object.assign(next, withInlined(next, objectOf(inlined)), { $ref: undefined });

    if (Object.keys(next).every((key) => next[key] === schema[key])) return schema;
    const least = (numberOf(next.minProperties) ?? 0) - Object.keys(fixed.values).length;
    next.minProperties = least > 0 ? least : undefined;
    return Object.fromEntries(Object.entries(next).filter(([, value]) => value !== undefined));
  }

  private pruneProperties(next: JsonObject, fixed: FixedArguments): void {
    if (isObject(next.properties)) {
      next.properties = this.members(next.properties, (name, property) => {
        const fields = fixed.merged.get(name);
        if (!fields) return fixed.withholds(name) ? undefined : property;
        const rest = objectOf(this.prune(property, fields));
        const isSpent =
          rest !== property && isObject(rest.properties) && Object.keys(rest.properties).length === 0;
        return isSpent && !rest.additionalProperties && !COMBINED.some((key) => rest[key]) ? undefined : rest;
      });
    }
    if (!Array.isArray(next.required)) return;
    // Toolgate makes an object that has fixed fields, so the caller owes it only for its other required ones.
    const owes = (name: string): boolean =>
      partsOf(this.root, [objectOf(next.properties)[name]]).some(
        ({ required }) => listOf(required).length > 0,
      );
    const required = freeNames(next.required, fixed).filter(
      (name) => !fixed.merged.has(name as string) || owes(name as string),
    );
    if (required.length < next.required.length) next.required = required.length > 0 ? required : undefined;
  }

  private pruneCombined(next: JsonObject, fixed: FixedArguments): void {
    for (const key of COMBINED) {
      const all = listOf(next[key]);
      const possible = key === 'allOf' ? all : all.filter((branch) => !this.rulesOut(branch, fixed));
      const branches = (possible.length > 0 ? possible : all).map((branch) => this.prune(branch, fixed));
      if (branches.length === all.length && branches.every((branch, at) => branch === all[at])) continue;
      if (key !== 'oneOf') next[key] = branches;
      // What told the branches apart may be gone, so that several now fit.
      else if (next.anyOf)
        Object.assign(next, { oneOf: undefined, allOf: [...listOf(next.allOf), { anyOf: branches }] });
      else Object.assign(next, { oneOf: undefined, anyOf: branches, discriminator: undefined });
    }
  }

  /** Whether this alternative is for another value of a fixed argument. */
  private rulesOut(branch: unknown, fixed: FixedArguments): boolean {
    const { properties } = objectOf(referredTo(this.root, objectOf(branch).$ref) ?? branch);
    return Object.entries(fixed.values).some(([name, value]) => {
      const property = objectOf(objectOf(properties)[name]);
      const allowed = 'const' in property ? [property.const] : listOf(property.enum);
      return (
        !fixed.merged.has(name) && allowed.length > 0 && !allowed.map(sortedJson).includes(sortedJson(value))
      );
    });
  }

  private members(object: JsonObject, change: (name: string, value: unknown) => unknown): JsonObject {
    const entries = Object.entries(object).map(([name, value]) => [name, change(name, value)] as const);
    if (entries.every(([name, value]) => value === object[name])) return object;
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
}

function freeNames(names: unknown[], fixed: FixedArguments): unknown[] {
  const free = names.filter((name) => !fixed.withholds(String(name)));
  return free.length < names.length ? free : names;
}

function mentions(value: unknown, fixed: FixedArguments): boolean {
  return Object.keys(objectOf(value)).some((name) => Object.hasOwn(fixed.values, name));
}

/** What takes the place of a reference. Some clients refuse an `allOf` at the top, so that is the last resort. */
function withInlined(schema: JsonObject, target: JsonObject): JsonObject {
  const clashes = Object.keys(target).some(
    (key) => schema[key] !== undefined && !/^(type|title|description|\$ref)$/.test(key),
  );
  return clashes || target.$ref ? { allOf: [...listOf(schema.allOf), target] } : target;
}
