import type { parse } from '@bufbuild/cel';
import { FIELDS, noSuchField } from './condition-variables.js';
import { LIST_FUNCTIONS, MAX_NAME_LENGTH, MAX_NAMES } from './functions/cel-functions.js';

export type Expression = NonNullable<ReturnType<typeof parse>['expr']>;

export interface Usage {
  readsArguments: boolean;
  readsTime: boolean;
  readsMarks: boolean;
  readsLabels: boolean;
  /** The arguments that it reads; undefined if it could read any. */
  argumentNames?: Set<string>;
}

/** Of the arguments: characters and values in all, and the length of the longest list or map. */
export interface Extent {
  size: number;
  longest: number;
}

const TYPE_NAMES = ['bool', 'bytes', 'double', 'int', 'list', 'map', 'null_type', 'string', 'type', 'uint'];
const STEP_COST = 20;
const REGEX_COST = 50;
/** For each character that one of Toolgate's own functions parses. */
const PARSE_COST = 100;
/** The library makes a formatter each time that it is given a time zone. */
const TIME_ZONE_COST = 30_000;

export function childrenOf({ exprKind: { case: kind, value } }: Expression): Expression[] {
  if (kind === 'selectExpr') return [value.operand!];
  if (kind === 'callExpr') return value.target ? [value.target, ...value.args] : value.args;
  if (kind === 'listExpr') return value.elements;
  if (kind !== 'structExpr') return [];
  return value.entries.flatMap(({ keyKind, value: item }) =>
    keyKind.case === 'mapKey' ? [keyKind.value, item!] : [item!],
  );
}

/** A call, a list or a map with others in the place of its `childrenOf`. */
export function withChildren(expression: Expression, children: Expression[]): Expression {
  const copy = structuredClone(expression);
  childrenOf(copy).forEach((child, at) => (child.exprKind = children[at]!.exprKind));
  return copy;
}

/** The variables that an expression mentions. */
export function namesIn(expression: Expression): string[] {
  const { case: kind, value } = expression.exprKind;
  if (kind === 'identExpr') return [value.name];
  return (
    kind === 'comprehensionExpr' ? [value.iterRange!, value.loopStep!] : childrenOf(expression)
  ).flatMap(namesIn);
}

/** Finds what an expression reads, and throws at a name that means nothing: a typo would never match. */
export function inspect(root: Expression, isFunction: (name: string) => boolean): Usage {
  const usage: Usage = {
    readsArguments: false,
    readsTime: false,
    readsMarks: false,
    readsLabels: false,
    argumentNames: new Set(),
  };

  function visit(expression: Expression, locals: string[], field?: string): void {
    const { case: kind, value } = expression.exprKind;
    if (kind === 'selectExpr') return visit(value.operand!, locals, value.field);
    if (kind === 'comprehensionExpr') {
      if (value.accuInit?.exprKind.case !== 'constExpr')
        throw new Error('map and filter are not available; use all or exists');
      visit(value.iterRange!, locals);
      return visit(value.loopStep!, [...locals, value.iterVar, value.accuVar]);
    }
    if (kind === 'callExpr' && /^[a-z]/i.test(value.function) && !isFunction(value.function)) {
      throw new Error(`there is no function "${value.function}"`);
    }
    const member = memberOf(expression);
    if (member && !locals.includes(member.variable)) return note(member.variable, member.field);
    if (kind !== 'identExpr') return childrenOf(expression).forEach((child) => visit(child, locals));

    if (locals.includes(value.name) || TYPE_NAMES.includes(value.name)) return;
    if (value.name === 'args') {
      usage.readsArguments = true;
      usage.argumentNames = field === undefined ? undefined : usage.argumentNames?.add(field);
    } else if (value.name === 'now') usage.readsTime = true;
    else {
      const fields = FIELDS.get(value.name);
      if (!fields)
        throw new Error(`"${value.name}" is not known; a condition sees args, caller, call and now`);
      if (field && !fields.includes(field)) throw noSuchField(value.name, field);
      note(value.name, field);
    }
  }

  /** Marks are fetched only for a condition that names them. To any other they are unknown. */
  function note(variable: string, field?: string): void {
    usage.readsMarks ||= variable === 'caller' && field === 'seen';
    usage.readsLabels ||= variable === 'call' && (field ?? 'labels') === 'labels';
  }

  visit(root, []);
  return usage;
}

/** The labels that a condition asks for by name, as in `"private" in caller.seen` or `call.labels.exists(l, l == "x")`. */
export function labelsNamedIn(expression: Expression): string[] {
  const { case: kind, value } = expression.exprKind;
  const isLabels = (part: Expression): boolean => ['seen', 'labels'].includes(memberOf(part)?.field ?? '');
  if (kind === 'callExpr' && value.function === '@in' && isLabels(value.args[1]!))
    return textsOf([value.args[0]!]);
  if (kind !== 'comprehensionExpr') return childrenOf(expression).flatMap(labelsNamedIn);

  const isItem = ({ exprKind }: Expression): boolean =>
    exprKind.case === 'identExpr' && exprKind.value.name === value.iterVar;
  const namedBy = (part: Expression): string[] => {
    const operands = childrenOf(part);
    const test = part.exprKind.case === 'callExpr' ? part.exprKind.value.function : '';
    if (!['_==_', '_!=_', '@in'].includes(test) || !operands.some(isItem)) return operands.flatMap(namedBy);
    if (isLabels(value.iterRange!)) return textsOf(operands);
    return operands.some(isLabels) ? textsOf([value.iterRange!]) : [];
  };
  return [...namedBy(value.loopStep!), ...labelsNamedIn(value.loopStep!)];
}

/** The constant texts among these, also within lists. */
function textsOf(parts: Expression[]): string[] {
  return parts.flatMap(({ exprKind: { case: kind, value } }) => {
    if (kind === 'listExpr') return textsOf(value.elements);
    return kind === 'constExpr' && value.constantKind.case === 'stringValue'
      ? [value.constantKind.value]
      : [];
  });
}

/** If it is a field of `caller` or `call`, written as `caller.seen` or as `caller["seen"]`. */
function memberOf(expression: Expression): { variable: string; field: string } | undefined {
  const { case: kind, value } = expression.exprKind;
  const [source, key] = childrenOf(expression);
  const isIndex = kind === 'callExpr' && value.function === '_[_]' && key?.exprKind.case === 'constExpr';
  const field = kind === 'selectExpr' ? value.field : isIndex ? textsOf([key])[0] : undefined;
  const variable = source?.exprKind.case === 'identExpr' ? source.exprKind.value.name : '';
  return field !== undefined && FIELDS.has(variable) ? { variable, field } : undefined;
}

/** An upper estimate of the work of one evaluation, made before it runs: the evaluator cannot be interrupted. */
export function estimateCost(root: Expression, input: Extent): number {
  function estimate(expression: Expression, locals: Map<string, Extent>): Extent & { cost: number } {
    const { case: kind, value } = expression.exprKind;
    if (kind === 'identExpr') return { ...(locals.get(value.name) ?? input), cost: STEP_COST };
    if (kind === 'constExpr')
      return { size: String(value.constantKind.value).length, longest: 0, cost: STEP_COST };
    if (kind === 'comprehensionExpr') {
      const range = estimate(value.iterRange!, locals);
      const step = estimate(
        value.loopStep!,
        new Map([...locals, [value.iterVar, range], [value.accuVar, { size: 1, longest: 0 }]]),
      );
      return { size: 1, longest: 0, cost: range.cost + range.longest * step.cost };
    }

    const parts = childrenOf(expression).map((child) => estimate(child, locals));
    const total = (measure: 'size' | 'longest' | 'cost'): number =>
      parts.reduce((sum, part) => sum + part[measure], 0);
    const own = kind === 'callExpr' ? costOfCall(value.function, parts, total('size')) : 0;
    const cost = total('cost') + own + STEP_COST;
    if (kind === 'callExpr' && LIST_FUNCTIONS.includes(value.function))
      return { size: Math.min(total('size'), MAX_NAMES * MAX_NAME_LENGTH), longest: MAX_NAMES, cost };
    const isTest =
      kind === 'callExpr' &&
      /^(_(==|!=|<|<=|>|>=|&&|\|\|)_|!_|@in|matches|pathUnder|contains|startsWith|endsWith|size)$/.test(
        value.function,
      );
    const added = kind === 'listExpr' || kind === 'structExpr' ? parts.length : 0;
    return {
      size: isTest ? 1 : total('size'),
      longest: total('longest') + added,
      cost,
    };
  }
  return estimate(root, new Map()).cost;
}

function costOfCall(name: string, [first, second]: Extent[], size: number): number {
  if (name === 'matches') return first!.size * ((second?.size ?? 0) + REGEX_COST);
  if (name === 'pathUnder' || LIST_FUNCTIONS.includes(name)) return size * PARSE_COST;
  return size + (name.startsWith('get') && second ? TIME_ZONE_COST : 0);
}
