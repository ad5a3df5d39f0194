import { VARIABLE } from '#contracts/endpoint';
import { type JsonObject, objectOf } from '#contracts/json';
import { HEADER_NAME } from '#contracts/names';
import type { OperationParameter } from '#contracts/providers/operation';
import { BadOperation } from './faults.js';
import { type ApiOperation, variableName } from './operations.js';
import type { References } from './references.js';

/** With its schema and description still as the document has them. */
export type GivenParameter = Omit<OperationParameter, 'schema' | 'description'> & {
  schema: unknown;
  description?: unknown;
};
type Serialization = Pick<OperationParameter, 'style' | 'explode'>;

const MAX_PARAMETERS = 300;
/** OpenAPI says to ignore the first three. The others belong to the connection, or would make it another request. */
const NO_ARGUMENT =
  /^(accept|content-type|authorization|cookie|host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|content-length|accept-encoding|proxy-.*|x-(http-)?method(-override)?)$/i;
const STYLES: Record<string, string[]> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
};
const COLLECTION_STYLES: Record<string, Serialization['style']> = {
  ssv: 'spaceDelimited',
  pipes: 'pipeDelimited',
  tsv: 'tabDelimited',
};

/** Those of the path item and the operation, of which the operation's win. */
export function declaredParameters({ item, definition }: ApiOperation, references: References): JsonObject[] {
  const given = [item.parameters, definition.parameters].flatMap((list) => (Array.isArray(list) ? list : []));
  if (given.length > 4 * MAX_PARAMETERS) throw tooMany();
  const byKey = new Map<string, JsonObject>();
  for (const parameter of given.map((each) => references.follow(each))) {
    const { name = parameter.in === 'body' ? 'body' : undefined, in: place } = parameter;
    if ((typeof name !== 'string' && typeof name !== 'number') || typeof place !== 'string')
      throw new BadOperation('a parameter has no name or no place');
    const key = `${place} ${place === 'header' ? String(name).toLowerCase() : name}`;
    if (name !== '') byKey.set(key, { ...parameter, name: String(name) });
  }
  return [...byKey.values()];
}

/** `supplied` are the headers that Toolgate sets itself, in lower case. */
export function parametersOf(
  operation: ApiOperation,
  declared: JsonObject[],
  supplied: string[],
): GivenParameter[] {
  const cookie = declared.find((each) => each.in === 'cookie' && each.required === true);
  if (cookie) throw new BadOperation(`it needs the cookie "${cookie.name as string}"`);

  const names = new Set(operation.path.match(VARIABLE)?.map((variable) => variable.replace(/[{+}]/g, '')));
  const inPath = [...names].map((name) => {
    const found = declared.find((each) => each.in === 'path' && variableName(each.name as string) === name);
    return parameterOf({ ...(found ?? { type: 'string' }), name, in: 'path', required: true });
  });
  // What the path's key has after "?" chooses the operation, so it must be sent.
  const fixed = [...new Map(new URLSearchParams(operation.query))]
    .filter(([name, value]) => name && !/[{}]/.test(name + value))
    .filter(([name, value]) => value || !declared.some((each) => each.in === 'query' && each.name === name))
    .map(([name, value]) =>
      parameterOf({ name, in: 'query', required: true, type: 'string', enum: [value] }),
    );
  const others = declared.filter(({ in: place, name }) => {
    if (place === 'query') return !fixed.some((each) => each.name === name);
    const header = (name as string).toLowerCase();
    return (
      place === 'header' &&
      HEADER_NAME.test(header) &&
      !NO_ARGUMENT.test(header) &&
      !supplied.includes(header)
    );
  });
  const all = [...inPath, ...fixed, ...others.map(parameterOf)];
  if (all.length > MAX_PARAMETERS) throw tooMany();
  return all;
}

function parameterOf(given: JsonObject): GivenParameter {
  const [type, media] = Object.entries(objectOf(given.content))[0] ?? [];
  const place = given.in as OperationParameter['in'];
  return {
    name: given.name as string,
    in: place,
    ...(given.required === true && { required: true }),
    description: given.description,
    schema: given.schema ?? (type ? objectOf(media).schema : { ...given, description: undefined }),
    ...(type?.includes('json') ? { style: 'json' } : serializationOf(given, place)),
  };
}

/** Of a parameter, or with the place `query` of a form's field. Swagger 2 has the type in the parameter itself. */
export function serializationOf(given: JsonObject, place: string): Serialization {
  const { style, explode, type, collectionFormat } = given;
  if (type === 'array' && style === undefined && explode === undefined) {
    if (collectionFormat === 'multi') return {};
    const delimited =
      typeof collectionFormat === 'string' && Object.hasOwn(COLLECTION_STYLES, collectionFormat);
    if (delimited) return { style: COLLECTION_STYLES[collectionFormat], explode: false };
    return place === 'query' ? { explode: false } : {};
  }
  return {
    ...(STYLES[place]!.includes(style as string) && { style: style as Serialization['style'] }),
    ...(typeof explode === 'boolean' && { explode }),
  };
}

function tooMany(): BadOperation {
  return new BadOperation(`it has more than ${MAX_PARAMETERS} parameters`);
}
