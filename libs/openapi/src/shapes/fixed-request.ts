import { unescape } from 'node:querystring';
import { splitEndpoint, VARIABLE } from '#contracts/endpoint';
import { foldName } from '#contracts/json-names';
import { isObject, objectOf, sortedJson } from '#contracts/json';
import type { Operation, OperationBody } from '#contracts/providers/operation';
import { type FixedArguments, Spellings } from '#contracts/shapes/fixed-arguments';
import { type Argument, argumentsOf, BODY, variableName } from '../tools/arguments.js';
import { contentOf, kindOf } from '../tools/body.js';
import { pathOf } from '../tools/path.js';
import { headerOf } from '../tools/request.js';
import { pairsOf, textOf } from '../tools/styles.js';
import { hasFixedVariables } from './fixed-path.js';
import { type Pair, pairsIn, partsIn } from './form-fields.js';

/** PHP and Express drop the fields that come after so many, and a fixed one could be among those. */
const MAX_PAIRS = 1000;

/** A request as it is to be sent. */
export interface Outgoing {
  path: string;
  /** Without the "?". */
  query: string;
  headers: Record<string, string>;
  /** Missing if it is too large to be held. */
  body?: Buffer;
  /** Nothing for a text that is no JSON object or list, or that a server could read in another way. */
  readJson(text: string): unknown;
}

/** `unclear` may have fields, which cannot be told for sure. */
type Content =
  | { kind: 'form' | 'multipart'; pairs: Pair[] }
  | { kind: 'json'; value: unknown }
  | { kind: 'none' | 'other' | 'unclear' };

/** The fixed argument that a request of this operation does not have exactly, or also has in another spelling or place. */
export function unfixedIn(
  request: Outgoing,
  endpoint: string,
  operation: Operation,
  fixed: FixedArguments,
): string | undefined {
  return new FixedRequest(request, endpoint, operation, fixed).fault();
}

/** A fixed parameter as it goes into a query. Null leaves it out. */
export function queryPairsOf({ key, parameter }: Argument, value: unknown): Pair[] {
  return value === null ? [] : pairsOf({ ...parameter, key, value }, [], (text) => text);
}

class FixedRequest {
  private readonly all: Argument[];
  private readonly parameters: Argument[];
  private readonly query: Pair[];
  private readonly content: Content;

  constructor(
    private readonly request: Outgoing,
    private readonly endpoint: string,
    private readonly operation: Operation,
    private readonly fixed: FixedArguments,
  ) {
    this.all = argumentsOf(endpoint, operation);
    this.parameters = this.all.filter(({ key }) => Object.hasOwn(fixed.values, key));
    this.query = pairsIn(request.query);
    this.content = contentIn(request);
  }

  fault(): string | undefined {
    const { body } = this.operation;
    for (const key of Object.keys(this.fixed.values)) {
      const argument = this.parameters.find((each) => each.key === key);
      if (argument && this.hasParameter(argument) && !this.isSmuggled(argument)) continue;
      // What the operation no longer has cannot be found in a request, so none passes.
      const fault = key === BODY && body ? this.faultInBody(body) : key;
      if (fault !== undefined) return fault;
    }
    return undefined;
  }

  private hasParameter(argument: Argument): boolean {
    const { key, parameter } = argument;
    const value = this.fixed.values[key];
    if (parameter.in === 'path') return hasFixedVariables(this.endpoint, this.request.path, this.pathTexts());
    if (parameter.in === 'query') {
      const members =
        isObject(value) && parameter.style !== 'deepObject'
          ? Object.keys(objectOf(parameter.schema.properties))
          : [];
      return (
        this.query.length <= MAX_PAIRS &&
        hasExactly(this.query, queryPairsOf(argument, value), [parameter.name, ...members])
      );
    }
    const expected: Pair[] =
      value === null ? [] : [[parameter.name.toLowerCase(), headerOf({ ...parameter, key, value })]];
    return hasExactly(Object.entries(this.request.headers), expected, [parameter.name]);
  }

  private pathTexts(): Map<string, string> {
    const variables = splitEndpoint(this.endpoint).path.match(VARIABLE) ?? [];
    return new Map(
      variables
        .filter((variable) => this.isFixedIn('path', variableName(variable)))
        .map((variable) => [
          variableName(variable),
          unescape(pathOf(`GET ${variable}`, this.all, this.fixed.values)),
        ]),
    );
  }

  /** Many frameworks merge the path, the query and the body into one set of parameters. */
  private isSmuggled({ key, parameter: { name, in: place } }: Argument): boolean {
    const [value, { content }] = [this.fixed.values[key], this];
    if (place !== 'query' && !this.isFixedIn('query', name) && hasOther(this.query, name, value)) return true;
    if (Object.hasOwn(this.fixed.merged.get(BODY)?.values ?? {}, name)) return false;
    if (content.kind === 'unclear') return place === 'query';
    if (content.kind === 'json') {
      // A field that the document gives to a JSON body is that body's own.
      const declared = objectOf(this.operation.body?.schema.properties);
      return hasOther(
        Object.entries(objectOf(content.value)).filter(([field]) => !Object.hasOwn(declared, field)),
        name,
        value,
      );
    }
    return 'pairs' in content && hasOther(content.pairs, name, value);
  }

  private faultInBody(body: OperationBody): string | undefined {
    const [value, fields, { content }] = [this.fixed.values[BODY], this.fixed.merged.get(BODY), this];
    if (value === null) return content.kind === 'none' ? undefined : BODY;
    const kind = kindOf(body);
    if (!fields) {
      if (kind === 'json' && content.kind === 'json')
        return sortedJson(content.value) === sortedJson(value) ? undefined : BODY;
      const { type, bytes } = contentOf(body, value);
      return this.request.headers['content-type'] === type && this.request.body?.equals(bytes)
        ? undefined
        : BODY;
    }
    if (content.kind !== kind) return BODY;
    const fault =
      Object.keys(fields.values).find(
        (name) => !this.isFixedIn('query', name) && hasOther(this.query, name, fields.values[name]),
      ) ??
      (content.kind === 'json'
        ? fields.faultIn(objectOf(content.value))
        : 'pairs' in content
          ? this.faultInForm(body, content.pairs, fields)
          : '');
    return fault === undefined ? undefined : `${BODY}.${fault}`;
  }

  private faultInForm(body: OperationBody, given: Pair[], fields: FixedArguments): string | undefined {
    return Object.keys(fields.values).find((name) => {
      // The other required fields, of this one too, are the caller's.
      const own = objectOf(objectOf(body.schema.properties)[name]);
      const inner = fields.merged.get(name);
      const schema = { properties: { [name]: inner ? {} : own } };
      const { type, bytes } = contentOf({ ...body, schema }, { [name]: fields.values[name] });
      const expected = (kindOf(body) === 'form' ? pairsIn(bytes.toString()) : partsIn(bytes, type)) ?? [];
      if (given.length > MAX_PAIRS) return true;
      if (!inner) return !hasExactly(given, expected, [name]);
      if (expected[0]?.[0] !== name) return !hasExactly(given, expected, leavesOf(name, inner));
      // The whole object is one field, so the caller's part of it is in there too.
      const [only, rival] = given.filter(([field]) => new Spellings([name]).has(field));
      if (!only || rival || only[0] !== name) return true;
      const text = kindOf(body) === 'form' ? only[1] : Buffer.from(only[1], 'latin1').toString();
      return only[1] !== expected[0][1] && inner.faultIn(objectOf(this.request.readJson(text))) !== undefined;
    });
  }

  private isFixedIn(place: string, name: string): boolean {
    return this.parameters.some(({ parameter }) => parameter.in === place && parameter.name === name);
  }
}

function contentIn({ headers, body, readJson }: Outgoing): Content {
  const type = headers['content-type'] ?? '';
  if (body?.length === 0) return { kind: 'none' };
  if (/^[\w.+-]+\/[\w.+-]+/.test(type) && !/json|form|multipart/i.test(type.replace(/openxmlformats/i, '')))
    return { kind: 'other' };
  if (!body || headers['content-encoding'] || /charset(?!=\s*"?utf-8"?$)/i.test(type))
    return { kind: 'unclear' };
  const parts = partsIn(body, type);
  if (parts) return { kind: 'multipart', pairs: parts };
  const text = body.toString();
  const isJson = /^application\/([\w.-]+\+)?json *(;|$)/i.test(type);
  const value = isJson ? readJson(text) : undefined;
  if (value) return { kind: 'json', value };
  // Some servers read JSON whatever its type says.
  const isForm = /^application\/x-www-form-urlencoded *(;|$)/i.test(type) && !/^\s*[[{]/.test(text);
  return isForm && text.split(/[&;]/, 20 * MAX_PAIRS).length < 20 * MAX_PAIRS
    ? { kind: 'form', pairs: pairsIn(text) }
    : { kind: 'unclear' };
}

/** Whether the fields that a server could take for these names, or for the expected ones, are just the expected ones. */
function hasExactly(given: Pair[], expected: Pair[], names: string[]): boolean {
  const all = [...names, ...expected.map(([name]) => name)];
  const spellings = new Spellings(all);
  // In PHP a later `filter=x` takes the place of `filter[owner]`.
  const parents = new Set(
    all.flatMap((name) => [...name.matchAll(/\[/g)].map(({ index }) => foldName(name.slice(0, index)))),
  );
  const inOrder = (pairs: Pair[]): string =>
    JSON.stringify(pairs.toSorted(([one], [other]) => one.localeCompare(other)));
  return (
    inOrder(given.filter(([name]) => spellings.has(name) || parents.has(foldName(name)))) ===
    inOrder(expected)
  );
}

/** Whether one of some fields could be taken for this name, and is not the very same. */
function hasOther(fields: [string, unknown][], name: string, value: unknown): boolean {
  const spellings = new Spellings([name]);
  return fields.some(
    ([field, given]) => spellings.has(field) && (field !== name || textOf(given) !== textOf(value)),
  );
}

/** As `metadata[team]`. */
function leavesOf(path: string, fields: FixedArguments): string[] {
  return Object.keys(fields.values).flatMap((name) => {
    const inner = fields.merged.get(name);
    return inner ? leavesOf(`${path}[${name}]`, inner) : [`${path}[${name}]`];
  });
}
