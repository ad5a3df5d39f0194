import { editDistance } from '#policy/spelling';
import {
  decidingRules,
  describeRule,
  identityOf,
  observes,
  type Rule,
  strictnessOf,
  subjectOfRule,
  type Workspace,
} from './workspace-model.js';

/**
 * The existing rules that stay without pruning. A file does not say which rule an entry was before it was edited, so a
 * new entry is taken for an edit of a rule with the same connection, target and audience.
 */
export function rulesThatStay(live: Rule[], inFile: Rule[]): Rule[] {
  const existing = decidingRules(live);
  const listed = new Set(inFile.map(identityOf));
  const entries = Map.groupBy(inFile, subjectOfRule);
  const unlisted = [...existing.values()].filter((rule) => !listed.has(identityOf(rule)));
  const replaced = [...Map.groupBy(unlisted, subjectOfRule)].flatMap(([subject, others]) =>
    replacedAmong(others, entries.get(subject) ?? [], (rule) => !existing.has(identityOf(rule))),
  );
  const gone = new Set([...listed, ...replaced.map(identityOf)]);
  return live.filter((rule) => !gone.has(identityOf(rule)));
}

function replacedAmong(others: Rule[], entries: Rule[], isNew: (entry: Rule) => boolean): Rule[] {
  const replaced = new Set<Rule>();
  const unpaired = new Set(entries.filter(isNew));
  // An entry is paired first with a rule for the same calls, and then with one of the same effect. A stricter rule for
  // other calls never gives way to an entry of another effect.
  for (const fits of [
    (entry: Rule, old: Rule): boolean =>
      old.when === entry.when &&
      old.fromApproval === entry.fromApproval &&
      (old.effect === entry.effect || (old.mode === entry.mode && old.expiresAt === entry.expiresAt)),
    (entry: Rule, old: Rule): boolean =>
      old.effect === entry.effect && old.fromApproval === entry.fromApproval && outlasts(entry, old),
    (entry: Rule, old: Rule): boolean =>
      strictnessOf(old) <= strictnessOf(entry) && old.mode === entry.mode && outlasts(entry, old),
  ]) {
    for (const entry of unpaired) {
      const [nearest] = others
        .filter((old) => !replaced.has(old) && fits(entry, old))
        .map((old) => ({ old, edits: editDistance(old.when ?? '', entry.when ?? '') }))
        .sort((one, other) => one.edits - other.edits);
      if (!nearest) continue;
      replaced.add(nearest.old);
      unpaired.delete(entry);
    }
  }

  // An older allow goes too, because it would undo what the file has tightened. One that an approval saved stays
  // as long as the file brings no new allow.
  const allows = entries.filter(isWrittenAllow);
  const isOutdated = (old: Rule): boolean =>
    old.effect === 'allow' && !observes(old) && (old.fromApproval ? allows.some(isNew) : allows.length > 0);
  return others.filter((old) => replaced.has(old) || isOutdated(old));
}

/** An entry that only observes, or that ends sooner, does not do the work of a rule that is in force. */
function outlasts(entry: Rule, old: Rule): boolean {
  const endOf = ({ expiresAt }: Rule): number => (expiresAt ? Date.parse(expiresAt) : Infinity);
  return observes(old) || (!observes(entry) && endOf(entry) >= endOf(old));
}

function isWrittenAllow(rule: Rule): boolean {
  return rule.effect === 'allow' && !rule.fromApproval && !observes(rule);
}

/** An allow that was narrowed to one tool or one caller cannot be told from a further rule, so the wider one stays. */
export function notesOnWiderAllows({ rules, connections }: Workspace): string[] {
  const classOf = ({ connection, target }: Rule): string =>
    `risk:${connections.get(connection)?.risks[target]}`;
  const allows = rules.filter(isWrittenAllow);
  const kept = Map.groupBy(
    allows.filter(({ index }) => index === undefined),
    ({ connection }) => connection,
  );
  const covers = (wide: Rule, narrow: Rule): boolean =>
    (wide.target === narrow.target || wide.target === '*' || wide.target === classOf(narrow)) &&
    (['agent', 'group', 'person'] as const).every((field) => !wide[field] || wide[field] === narrow[field]);
  return allows
    .filter(({ index }) => index !== undefined)
    .flatMap((narrow) => {
      const wide = kept.get(narrow.connection)?.find((each) => covers(each, narrow));
      return wide
        ? [
            `The allow ${describeRule(narrow)} narrows nothing while ${describeRule(wide)} is allowed. To delete that, give --prune.`,
          ]
        : [];
    });
}
