import {
  celEnv,
  type CelMap,
  type CelResult,
  type CelValue,
  isCelError,
  isCelList,
  isCelMap,
  parse,
  plan,
} from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { childrenOf, type Expression, namesIn, withChildren } from './condition-analysis.js';
import {
  ABSENT,
  equal,
  isAmong,
  isMissing,
  isPresent,
  Key,
  lookUp,
  type Missing,
  plain,
  settle,
  type Truth,
  UNKNOWN,
  type Value,
} from './condition-values.js';
import { FIELDS } from './condition-variables.js';
import { functions, MAIL_DOMAINS } from './functions/cel-functions.js';

/** With the string extensions whose result is no longer than their input. */
export const environment = celEnv({
  funcs: [...strings.filter(({ name }) => ['lowerAscii', 'upperAscii', 'trim'].includes(name)), ...functions],
});

interface Bindings {
  /** `args`, `caller`, `call`, `now` and the variables of the loops that are running. */
  variables: Map<string, Value | Missing>;
  /** Of a request to an account: there is a body, but `args.body` is null because it cannot be read. */
  hasUnreadBody: boolean;
}

export type Evaluator = (input: Bindings) => Value | Missing;

const equals = plan(environment, parse('one == other'));
const exactly = (one: CelValue, other: CelValue): boolean => equals({ one, other }) === true;

/**
 * The library runs every function. Names, comparisons and logic are done here, because it finds a name in one
 * spelling only, calls values of two types unequal, and forgets all but the first reason why something failed.
 */
export function compile(expression: Expression): Evaluator {
  const { case: kind, value } = expression.exprKind;
  if (kind === 'constExpr') {
    const constant = plan(environment, expression)() as CelValue;
    return () => constant;
  }
  if (kind === 'identExpr') {
    const type = known(plan(environment, expression)());
    return ({ variables }) => (variables.has(value.name) ? (variables.get(value.name) as Value) : type);
  }
  if (kind === 'comprehensionExpr') return compileLoop(value);

  const children = childrenOf(expression);
  const parts = children.map(compile);
  const [first, second, third] = parts as [Evaluator, Evaluator, Evaluator];
  if (kind === 'selectExpr') {
    const read = readerOf(children[0]!);
    return strict(parts, ([container], input) => {
      if (!value.testOnly) return read(container!, value.field, input);
      return container === null && !input.hasUnreadBody
        ? false
        : isPresent(read(container!, value.field, input));
    });
  }
  switch (kind === 'callExpr' && value.function) {
    case '_&&_':
      return (input) => settle(false, parts, (part) => part(input));
    case '_||_':
      return (input) => settle(true, parts, (part) => part(input));
    case '@not_strictly_false':
      return (input) => first(input) !== false;
    case '!_':
      return (input) => not(first(input));
    case '_?_:_':
      return (input) => {
        const test = first(input);
        if (typeof test === 'boolean') return (test ? second : third)(input);
        return test === ABSENT && second(input) !== UNKNOWN && third(input) !== UNKNOWN ? ABSENT : UNKNOWN;
      };
    case '_==_':
      return strict(parts, ([one, other]) => equal(one!, other!, exactly));
    case '_!=_':
      return strict(parts, ([one, other]) => not(equal(one!, other!, exactly)));
    case '_[_]': {
      const read = readerOf(children[0]!);
      return strict(parts, ([container, key], input) => read(container!, key!, input));
    }
    case '@in': {
      const [isOwn, read] = [isAuthors(children[1]!), readerOf(children[1]!)];
      return strict(parts, ([item, container], input) => {
        if (isCelList(container)) return isAmong(item!, [...container], isOwn, exactly);
        if (!isCelMap(container) || item === null) return UNKNOWN;
        return isOwn
          ? isAmong(item!, [...container.keys()], true, exactly)
          : isPresent(read(container, item!, input));
      });
    }
    case MAIL_DOMAINS: {
      const operate = operationOf(expression);
      return (input) => {
        const fields = parts.map((part) => part(input));
        if (fields.includes(UNKNOWN)) return UNKNOWN;
        return fields.every(isMissing)
          ? ABSENT
          : operate(fields.map((field) => (isMissing(field) ? null : field)));
      };
    }
    default: {
      const isJoin = kind !== 'callExpr' || value.function === '_+_';
      const carried = children.flatMap((child, at) => (isJoin && !isAuthors(child) ? [at] : []));
      return strict(parts, operationOf(expression), carried);
    }
  }
}

/** Runs one function, or builds one list or map, from operands that have been evaluated. */
export function libraryCall(expression: Expression): (operands: CelValue[]) => CelResult {
  const names = childrenOf(expression).map((_child, at) => `operand${at}`);
  const run = plan(
    environment,
    withChildren(
      expression,
      names.map((name) => parse(name).expr!),
    ),
  );
  return (operands) => run(Object.fromEntries(names.map((name, at) => [name, operands[at] as CelValue])));
}

function operationOf(expression: Expression): (operands: Value[]) => Value | Missing {
  const call = libraryCall(expression);
  return (operands) => {
    const values = operands.map(plain);
    const result = known(call(values));
    const [subject] = operands;
    if (result !== false || !(subject instanceof Key)) return result;
    // As with `name.startsWith("admin")` and the name "Admin".
    return call(values.with(0, subject.text.toUpperCase().toLowerCase())) === true ? UNKNOWN : false;
  };
}

function compileLoop(
  loop: Extract<Expression['exprKind'], { case: 'comprehensionExpr' }>['value'],
): Evaluator {
  const [range, start, goesOn, step, result] = [
    ...[loop.iterRange, loop.accuInit, loop.loopCondition, loop.loopStep, loop.result].map((part) =>
      compile(part!),
    ),
  ] as [Evaluator, Evaluator, Evaluator, Evaluator, Evaluator];
  const isOwn = isAuthors(loop.iterRange!);
  const keysOf = (map: CelMap): Value[] =>
    [...map.keys()].map((key) => (typeof key === 'string' && !isOwn ? new Key(key, map) : key));

  return strict([range], ([over], outer) => {
    if (!isCelList(over) && !isCelMap(over)) return UNKNOWN;
    let sum = start(outer);
    const variables = new Map(outer.variables).set(loop.accuVar, sum);
    const input = { ...outer, variables };
    for (const item of isCelMap(over) ? keysOf(over) : over) {
      variables.set(loop.iterVar, item);
      if (goesOn(input) !== true) break;
      const next = step(input);
      variables.set(loop.accuVar, (sum = next === ABSENT && sum === UNKNOWN ? UNKNOWN : next));
    }
    return result(input);
  });
}

/** How to read from what an expression gives. Only the arguments have other spellings, and only they can be absent. */
function readerOf(source: Expression): (container: Value, key: Value, input: Bindings) => CelValue | Missing {
  if (!isAuthors(source)) {
    return (container, key, { hasUnreadBody, variables }) => {
      const found = lookUp(container, key);
      // What is derived from a body, such as its size, is not absent just because the body was not read.
      return found === ABSENT && hasUnreadBody && container === variables.get('args') ? UNKNOWN : found;
    };
  }
  return (container, key) => {
    const found = isCelMap(container) ? container.get(plain(key) as string) : lookUp(container, key);
    return found === undefined || found === ABSENT ? UNKNOWN : found;
  };
}

/** Whether its value owes nothing to the arguments. A loop's variable may. */
function isAuthors(expression: Expression): boolean {
  return namesIn(expression).every((name) => name === 'now' || FIELDS.has(name));
}

/**
 * An operation that needs all its operands. `carried` are the places of the arguments that it joins, as in
 * `[args.to, args.cc]`. If the call has one of them, the result is not simply absent: that one has gone unexamined.
 */
function strict(
  parts: Evaluator[],
  operate: (operands: Value[], input: Bindings) => Value | Missing,
  carried: number[] = [],
): Evaluator {
  return (input) => {
    const operands = parts.map((part) => part(input));
    if (!operands.some(isMissing)) return operate(operands as Value[], input);
    return operands.includes(UNKNOWN) || carried.some((at) => operands[at] !== ABSENT) ? UNKNOWN : ABSENT;
  };
}

function not(value: Value | Missing): Truth {
  return typeof value === 'boolean' ? !value : value === ABSENT ? ABSENT : UNKNOWN;
}

/** `double("5,000")` gives NaN, which would be neither more nor less than any limit. */
function known(result: CelResult): CelValue | Missing {
  return isCelError(result) || Number.isNaN(result) ? UNKNOWN : result;
}
