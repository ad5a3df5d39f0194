import { foldName } from '#contracts/json-names';
import type { Rule } from '#contracts/state';
import { judge, type Judgement } from '#policy/decide';
import type { Situation } from '#policy/matching';
import { editDistance } from '#policy/spelling';
import { operationTarget, partsOf, ruleTarget, targetOf } from '#policy/target';
import type { FileTest } from '../workspace-file/test.schema.js';

/** A reason to think that a test passes by mistake. */
export interface Doubt {
  text: string;
  /** The mistake decided the call, so the test fails. */
  isFatal?: boolean;
}

const isSlipFor = (one: string, other: string): boolean =>
  editDistance(foldName(one), foldName(other)) <= (other.length < 6 ? 1 : 2);

/** `rules` are all that hold on the call's connection. */
export function* doubtsAbout(
  test: FileTest,
  situation: Situation,
  rules: Rule[],
  judgement: Judgement,
): Generator<Doubt> {
  const { target, connection, args = {} } = situation;
  const isCertain = ({ strictest, mildest }: Judgement): boolean => strictest.effect === mildest.effect;
  if (!test.at && isCertain(judgement) && !isCertain(judge({ ...situation, isListing: true })))
    yield { text: 'it depends on when it is run; give it a time with "at"' };

  const own = partsOf(target, () => true).flatMap((part) => [ruleTarget(part), operationTarget(part)]);
  const isNarrow = ({ target }: Rule): boolean => /^(tool|prompt|scope|operation):/.test(target);
  const applying = rules.filter((rule) => own.includes(rule.target) || !isNarrow(rule));
  const read = namesReadBy(applying);
  const deciding = namesReadBy(rules.filter(({ id }) => id === judgement.strictest.ruleId));
  const given = new Set(Object.keys(args).map(foldName));
  const isLacking = (name: string): boolean => !given.has(foldName(name));
  const slips = Object.keys(test.arguments ?? {})
    .filter((name) => !read.some((each) => foldName(each) === foldName(name)))
    .flatMap((name) =>
      read.filter((meant) => isLacking(meant) && isSlipFor(name, meant)).map((meant) => ({ name, meant })),
    );
  for (const { name, meant } of slips)
    yield {
      text: `no condition reads the argument "${name}". Did you mean "${meant}"?`,
      isFatal: !isCertain(judgement) && deciding.includes(meant),
    };
  if (slips.length === 0 && !isCertain(judgement) && deciding.length > 0 && deciding.every(isLacking))
    yield {
      text: `it passes because it lacks ${deciding.map((name) => `"${name}"`).join(', ')}, which the rule reads`,
    };

  if (target.kind !== 'tool' || /^tool:/i.test(test.tool) || connection.ownerId) return;
  const named = [...rules.map((rule) => rule.target), ...Object.keys(connection.riskClasses)]
    .filter((each) => each.startsWith('tool:'))
    .map((each) => targetOf(each).name)
    .concat(connection.allowedTools ?? []);
  const meant = !named.includes(target.name) && named.find((name) => isSlipFor(target.name, name));
  if (meant) yield { text: `no rule or class names the tool "${target.name}". Did you mean "${meant}"?` };
}

/** Those that are spelled out as `args.NAME`, which is enough for a hint. */
function namesReadBy(rules: Rule[]): string[] {
  const found = rules.flatMap(({ condition }) => [...(condition ?? '').matchAll(/\bargs\.(\w+)/g)]);
  return [...new Set(found.map(([, name]) => name!))];
}
