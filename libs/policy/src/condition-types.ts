import { type CelFunc, celType, type CelValue, isCelError, parse, plan } from '@bufbuild/cel';
import { childrenOf, type Expression } from './condition-analysis.js';
import { environment, libraryCall } from './condition-evaluator.js';
import { kindOfType } from './condition-values.js';
import { FIELDS, LIST_FIELDS, noSuchField } from './condition-variables.js';
import { LIST_FUNCTIONS } from './functions/cel-functions.js';

/** What is known of an expression before any call. */
interface Shape {
  /** The names of the types that it can have. */
  types: string[];
  /** Of a list's items or a map's keys, which is what a loop and `in` see. */
  items?: Shape;
  /** The name of a variable that has `fields`. */
  variable?: string;
  fields?: Map<unknown, Shape>;
  constant?: CelValue;
}

const TIMESTAMP = 'google.protobuf.Timestamp';
const BOOL: Shape = { types: ['bool'] };
const STRING: Shape = { types: ['string'] };
const STRINGS: Shape = { types: ['list'], items: STRING };
/** An integer is an `int` only if a double would round it. */
const JSON_VALUE: Shape = { types: ['null_type', 'bool', 'double', 'int', 'string', 'list', 'map'] };
JSON_VALUE.items = JSON_VALUE;
const ANYTHING: Shape = {
  types: [...JSON_VALUE.types, 'uint', 'bytes', 'type', TIMESTAMP, 'google.protobuf.Duration'],
};
const VARIABLES = new Map<string, Shape>([
  ['args', { types: ['map'], items: STRING }],
  ['now', { types: [TIMESTAMP] }],
  ...[...FIELDS].map(([variable, names]): [string, Shape] => {
    const fields = new Map(names.map((name) => [name, LIST_FIELDS.includes(name) ? STRINGS : STRING]));
    return [variable, { types: ['map'], items: STRING, variable, fields }];
  }),
]);
/** A function that fails on each of these fails because of its constant operands, such as a pattern or a time zone. */
const SAMPLES = new Map(
  ['""', '1', '0', '1u', '1.0', 'timestamp(0)'].map((text) => {
    const sample = plan(environment, parse(text))() as CelValue;
    return [sample, celType(sample).name];
  }),
);

/** Throws if some part of a condition would fail whatever the call. */
export function checkTypes(root: Expression, isSum = false): void {
  const shape = shapeOf(root, VARIABLES);
  if (isSum) demand(shape, ['int', 'uint', 'double'], 'it must be a number');
  else if (!shape.types.includes('bool')) throw new Error('it must be true or false');
}

function shapeOf(expression: Expression, variables: Map<string, Shape>): Shape {
  const { case: kind, value } = expression.exprKind;
  if (kind === 'constExpr') return shapeOfResult(plan(environment, expression)());
  if (kind === 'identExpr') return variables.get(value.name) ?? { types: ['type'] };
  if (kind === 'comprehensionExpr') {
    const range = demand(
      shapeOf(value.iterRange!, variables),
      ['list', 'map'],
      'all and exists need a list or a map',
    );
    const sum = { types: shapeOf(value.accuInit!, variables).types };
    shapeOf(
      value.loopStep!,
      new Map(variables).set(value.iterVar, range.items ?? ANYTHING).set(value.accuVar, sum),
    );
    return BOOL;
  }

  const parts = childrenOf(expression).map((child) => shapeOf(child, variables));
  const [first, second, third] = parts as [Shape, Shape, Shape];
  if (kind === 'selectExpr') {
    const field = memberOf(demand(first, ['map'], `only a map can have "${value.field}"`), value.field);
    return value.testOnly ? BOOL : field;
  }
  if (kind === 'listExpr') return { types: ['list'], items: parts.length > 0 ? either(parts) : undefined };
  if (kind !== 'callExpr') {
    const constants = constantsOf(parts);
    return constants ? shapeOfResult(libraryCall(expression)(constants)) : { types: ['map'] };
  }
  switch (value.function) {
    case '_&&_':
    case '_||_':
      for (const part of parts) demand(part, ['bool'], 'a test must be true or false');
      return BOOL;
    case '_?_:_':
      demand(first, ['bool'], 'a test must be true or false');
      return either([second, third]);
    case '_==_':
    case '_!=_':
      return compared(first, second);
    case '@in':
      return compared(first, demand(second, ['list', 'map'], '"in" needs a list or a map').items ?? ANYTHING);
    case '_[_]':
      demand(first, ['list', 'map'], 'only a list or a map can be indexed');
      if (!first.types.includes('map'))
        demand(second, ['int', 'uint', 'double'], 'a list is indexed by a number');
      else if (!first.types.includes('list')) compared(second, first.items ?? ANYTHING);
      return first.types.includes('map') ? memberOf(first, second.constant) : (first.items ?? ANYTHING);
    default:
      return shapeOfCall(expression, value.function, value.target !== undefined, parts);
  }
}

function shapeOfCall(call: Expression, name: string, isMethod: boolean, parts: Shape[]): Shape {
  const fits = (overload: CelFunc): boolean => {
    const wanted = overload.target ? [overload.target, ...overload.arguments] : overload.arguments;
    return (
      isMethod === (overload.target !== undefined) &&
      wanted.length === parts.length &&
      wanted.every((type, at) => type.name === 'dyn' || parts[at]!.types.includes(type.name))
    );
  };
  const overloads = [...(environment.funcs.find(name) ?? [])];
  const results = overloads.filter(fits).map(({ result }) => result.name);
  const shown = name.replaceAll('_', '');
  if (results.length === 0) {
    const [target, ...others] = parts.map(describe);
    const given = isMethod
      ? `${target}.${shown}(${others.join(', ')})`
      : `${shown}(${parts.map(describe).join(', ')})`;
    const hint = overloads.length <= 2 ? `; write ${overloads.map(({ id }) => id).join(' or ')}` : '';
    throw new Error(`"${shown}" has no overload for ${given}${hint}`);
  }

  const run = libraryCall(call);
  const constants = constantsOf(parts);
  if (constants) return shapeOfResult(run(constants), shown);
  const others = constantsOf(parts.slice(1));
  if (others?.length && (isMethod || shown === '/' || shown === '%')) {
    const tries = [...SAMPLES]
      .filter(([, type]) => parts[0]!.types.includes(type))
      .map(([sample]) => run([sample, ...others]))
      .filter((result) => !isCelError(result) || !result.message.includes('no matching overload'));
    if (tries.length > 0 && tries.every(isCelError)) shapeOfResult(tries[0]!, shown);
  }
  if (name === 'pathUnder' && others) shapeOfResult(run(['/', ...others]), name);
  if (LIST_FUNCTIONS.includes(name)) return STRINGS;
  return results.includes('dyn') ? ANYTHING : { types: [...new Set(results)] };
}

function shapeOfResult(result: ReturnType<ReturnType<typeof libraryCall>>, what = 'a constant'): Shape {
  if (!isCelError(result) && !Number.isNaN(result))
    return { types: [celType(result).name], constant: result };
  const reason = isCelError(result) ? result.message : 'that is not a number';
  const hint =
    what === 'matches' ? ' (patterns are RE2, which has no look-around and no back-references)' : '';
  throw new Error(`${what} always fails here: ${reason}${hint}`);
}

function memberOf(container: Shape, name: unknown): Shape {
  if (!container.fields)
    return container === JSON_VALUE || container === VARIABLES.get('args') ? JSON_VALUE : ANYTHING;
  const field = name === undefined ? ANYTHING : container.fields.get(name);
  if (!field) throw noSuchField(container.variable!, name);
  return field;
}

function compared(one: Shape, other: Shape): Shape {
  const [left, right] = [one, other].map(({ types }) =>
    types.filter((type) => type !== 'null_type').map(kindOfType),
  );
  if (left!.length === 0 || right!.length === 0 || left!.some((kind) => right!.includes(kind))) return BOOL;
  throw new Error(`${describe(one)} cannot be compared with ${describe(other)}, as the types differ`);
}

function demand(shape: Shape, types: string[], rule: string): Shape {
  if (types.some((type) => shape.types.includes(type))) return shape;
  throw new Error(`${rule}, and this is ${describe(shape)}`);
}

function either(shapes: Shape[]): Shape {
  return { types: [...new Set(shapes.flatMap(({ types }) => types))] };
}

function constantsOf(shapes: Shape[]): CelValue[] | undefined {
  const constants = shapes.map(({ constant }) => constant);
  return constants.includes(undefined) ? undefined : (constants as CelValue[]);
}

function describe(shape: Shape): string {
  return shape === JSON_VALUE ? 'JSON' : shape.types.join('|');
}
