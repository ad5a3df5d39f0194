import { celList, celMap, type CelValue, parse, plan } from '@bufbuild/cel';
import { ToolgateError } from '#contracts/errors';
import { isObject, type JsonObject, numberOf } from '#contracts/json';
import { foldName, readingsOf } from '#contracts/json-names';
import { JsonText } from '#contracts/json-text';
import type { Rule } from '#contracts/state';
import {
  estimateCost,
  type Expression,
  type Extent,
  inspect,
  labelsNamedIn,
  namesIn,
} from './condition-analysis.js';
import { compile, environment, type Evaluator } from './condition-evaluator.js';
import { checkTypes } from './condition-types.js';
import { ABSENT, type Missing, UNKNOWN } from './condition-values.js';
import { type CallFacts, callerValue, mapOf } from './condition-variables.js';
import type { Principal } from './reach.js';

/** In units of about one character looked at; some tens of milliseconds at worst. */
const MAX_COST = 20_000_000;
const USUAL_EXTENT: Extent = { size: 2000, longest: 20 };

/**
 * `absent`: it cannot be told, and only because an argument is not there. `unknown`: it cannot be told because the
 * arguments are not known, are too large, have a wrong type, or could be read in another way.
 */
export type Verdict = boolean | 'absent' | 'unknown';

/** What a condition is asked about. */
export interface ConditionInput {
  principal: Principal;
  call: CallFacts;
  /** Missing when they are not known, as in a list. */
  args?: JsonObject;
  /** Missing in a list, which a client keeps for any length of time. */
  time?: number;
  hasUnreadBody?: boolean;
  /** The caller's marks. Missing when they are not known. */
  seen?: string[];
}

/** A rule's CEL condition, or with `isSum` a quota's amount. */
export class Condition {
  readonly readsMarks: boolean;
  readonly readsLabels: boolean;
  private readonly expression: Expression;
  private readonly readsArguments: boolean;
  private readonly readsTime: boolean;
  /** The arguments that it reads, folded; undefined if it could read any. */
  private readonly names?: Set<string>;
  private readonly variables: Set<string>;
  /** Then so is it for any smaller arguments, which need no estimate of their own. */
  private readonly isCheapAtUsualExtent: boolean;
  private readonly run: Evaluator;

  /** Throws what is wrong with the text. A stored one may have a part that always fails, as the rest can still decide. */
  constructor(text: string, { isStored = false, isSum = false } = {}) {
    try {
      this.expression = parse(text).expr!;
      const usage = inspect(this.expression, (name) => environment.funcs.find(name) !== undefined);
      this.readsArguments = usage.readsArguments;
      this.readsTime = usage.readsTime;
      this.readsMarks = usage.readsMarks;
      this.readsLabels = usage.readsLabels;
      if (isSum && usage.readsMarks) throw new Error('only a rule can read caller.seen');
      this.names = usage.argumentNames && new Set([...usage.argumentNames].map(foldName));
      if (estimateCost(this.expression, { size: 100, longest: 10 }) > MAX_COST)
        throw new Error('it is too costly to evaluate');
      this.variables = new Set(namesIn(this.expression));
      this.isCheapAtUsualExtent = estimateCost(this.expression, USUAL_EXTENT) <= MAX_COST;
      if (!isStored) checkTypes(this.expression, isSum);
      this.run = compile(this.expression);
    } catch (error) {
      throw new ToolgateError(
        'invalid_request',
        `${isSum ? 'sum' : 'when'}: ${(error as Error).message.replace('<input>:', 'at ')}.`,
      );
    }
  }

  get namedLabels(): string[] {
    return labelsNamedIn(this.expression);
  }

  evaluate(input: ConditionInput): Verdict {
    const value = this.valueFor(input);
    return typeof value === 'boolean' ? value : value === ABSENT ? 'absent' : 'unknown';
  }

  valueFor({ principal, call, args, time, seen, hasUnreadBody = false }: ConditionInput): unknown {
    if (this.readsArguments && !args) return UNKNOWN;
    // Only what the condition names is looked at, so a large attachment beside it does no harm.
    const named = this.readsArguments ? Object.entries(args!).filter(([name]) => this.couldRead(name)) : [];
    const lists = [principal.groups, this.readsLabels ? call.labels : [], seen ?? []];
    const longest = Math.max(...lists.map(({ length }) => length));
    const extent = { size: 100, longest, isUnread: false };
    const variables = new Map<string, CelValue | Missing>([
      ['args', toCel(Object.fromEntries(named), extent)],
      [
        'caller',
        this.variables.has('caller') ? callerValue(principal, this.readsMarks ? seen : undefined) : UNKNOWN,
      ],
      ['call', this.variables.has('call') ? mapOf(call) : UNKNOWN],
      ['now', this.readsTime && time !== undefined ? timestampOf(time) : UNKNOWN],
    ]);
    if (extent.isUnread || this.isTooCostly(extent)) return UNKNOWN;
    return this.run({ variables, hasUnreadBody });
  }

  private isTooCostly(extent: Extent): boolean {
    const isUsual = extent.size <= USUAL_EXTENT.size && extent.longest <= USUAL_EXTENT.longest;
    return !(isUsual && this.isCheapAtUsualExtent) && estimateCost(this.expression, extent) > MAX_COST;
  }

  private couldRead(name: string): boolean {
    const { names } = this;
    return !names || name === '__proto__' || readingsOf(name).some((reading) => names.has(reading));
  }
}

/** The condition that narrows a person's rule to one of their agents, or to calls that come through none. */
export function throughAgent(name = ''): string {
  return `caller.agent == ${JSON.stringify(name)}`;
}

type StoredCondition = Pick<Condition, 'evaluate' | 'readsMarks' | 'readsLabels' | 'namedLabels'>;

const compiled = new WeakMap<Rule, StoredCondition>();

export function conditionOf(rule: Rule): StoredCondition {
  let condition = compiled.get(rule);
  if (!condition) {
    try {
      condition = new Condition(rule.condition!, { isStored: true });
    } catch {
      // Saved by a release that knew more of CEL than this one.
      condition = { evaluate: () => 'unknown', readsMarks: false, readsLabels: false, namedLabels: [] };
    }
    compiled.set(rule, condition);
  }
  return condition;
}

export function readsMarks(rule: Rule): boolean {
  return rule.condition !== null && conditionOf(rule).readsMarks;
}

const parseTime = plan(environment, parse('timestamp(text)'));

function timestampOf(time: number): CelValue {
  return parseTime({ text: new Date(time).toISOString() }) as CelValue;
}

/** Objects become maps, because the library would take one with a `$typeName` for a protobuf message. */
function toCel(value: unknown, extent: Extent & { isUnread: boolean }): CelValue {
  if (value instanceof JsonText) {
    extent.isUnread = true;
    return null;
  }
  extent.size += typeof value === 'string' ? value.length + 1 : 1;
  if (Array.isArray(value) || isObject(value)) {
    const entries = Object.entries(value).map(([key, item]): [string, CelValue] => [
      toCel(key, extent) as string,
      toCel(item, extent),
    ]);
    extent.longest = Math.max(extent.longest, entries.length);
    return Array.isArray(value) ? celList(entries.map(([, item]) => item)) : celMap(new Map(entries));
  }
  // From here on a double could be mistaken for its neighbour too.
  if (
    (typeof value !== 'object' || value === null) &&
    !(typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
  )
    return value as CelValue;
  // A number that a double would round. Ids that differ in their last digit must not compare equal.
  const digits = JSON.stringify(value);
  return /^-?\d{1,19}$/.test(digits) && BigInt.asIntN(64, BigInt(digits)) === BigInt(digits)
    ? BigInt(digits)
    : numberOf(value)!;
}
