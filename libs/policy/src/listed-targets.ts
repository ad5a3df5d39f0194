import { ToolgateError } from '#contracts/errors';
import { type Shaped, toolShownAs } from '#contracts/tool-shape';
import { nearestName } from './spelling.js';
import { ruleTarget, targetOf } from './target.js';
import { isBareRiskClass, readNamedTarget, showTarget } from './written-target.js';

type Named = { name?: unknown };

/** Fits a catalogue as discovery keeps it, and as the admin API shows it. */
export interface Listing {
  tools: Named[];
  prompts: Named[];
  changes: Named[];
  withheld: (Named & { kind: string })[];
}

/** The stored targets of a server's tools and prompts, also of those that are held or withheld. */
export function listedTargets({ tools, prompts, changes, withheld }: Listing): Set<string> {
  const targetsOf = (kind: 'tool' | 'prompt', items: Named[]): string[] =>
    [...items, ...withheld.filter((item) => item.kind === `${kind}s`)].flatMap(({ name }) =>
      typeof name === 'string' ? [ruleTarget({ kind, name })] : [],
    );
  return new Set([...targetsOf('tool', [...tools, ...changes]), ...targetsOf('prompt', prompts)]);
}

/** Resources are not among these: a server may serve URIs that it does not list. */
export function isListable(stored: string): boolean {
  return /^(tool|prompt):/.test(stored);
}

export function isForced({ target, force }: { target: string; force?: boolean }): boolean {
  return force === true || /^tool:/i.test(target);
}

/**
 * Refuses a target that was probably meant as another: a block that matches nothing looks like protection and gives none.
 * The error names only a target for which `mayName` holds.
 */
export function checkListed(
  rule: { connection: string; target: string; force?: boolean },
  stored: string,
  listed: Set<string>,
  mayName: (target: string) => boolean = () => true,
): void {
  const { connection: label, target: written } = rule;
  if (isBareRiskClass(written) && listed.has(`tool:${written}`)) {
    throw new ToolgateError(
      'invalid_request',
      `target: "${written}" is both a tool and a risk class. Write "tool:${written}" or "${stored}".`,
    );
  }
  if (!isListable(stored) || listed.has(stored) || isForced(rule)) return;

  const { kind, name } = targetOf(stored);
  // Of a tool and a prompt with one name, that of the kind which was asked for comes last, and stays.
  const isOfKind = (target: string): number => Number(target.startsWith(kind));
  const candidates = [...listed].filter(mayName).sort((one, other) => isOfKind(one) - isOfKind(other));
  const byName = new Map(candidates.map((target) => [targetOf(target).name, target]));
  const nearest = byName.get(nearestName(name, byName.keys()) ?? '');
  const hint = nearest ? ` Did you mean "${showTarget(nearest, label)}"?` : '';
  const way = kind === 'tool' ? `write "tool:${name}"` : 'set "force"';
  throw new ToolgateError(
    'invalid_request',
    `target: "${label}" has no ${kind} "${name}".${hint} For one that is yet to come, ${way}.`,
  );
}

/** A risk class has no `force` field, so a name that is written with its kind is taken as meant. */
export function isForcedClass(written: string): boolean {
  return /^(tool|prompt|resource):/i.test(written);
}

/** Refuses a risk class for a tool that the server lacks. Unlike in a rule, a bare "write" can only be a tool here. */
export function checkClassed(label: string, written: string, listed: Set<string>): void {
  const stored = readNamedTarget(written, { label });
  if (!isForcedClass(written) && !listed.has(stored))
    checkListed({ connection: label, target: written }, stored, listed);
}

export function shownNameError(field: string, name: string, tool: string): ToolgateError {
  return new ToolgateError(
    'invalid_request',
    `${field}: "${name}" is only the name under which models are shown "${tool}". Use the upstream's own name, "${tool}".`,
  );
}

/** Refuses, even if it is forced, a target that has the name which a shape gives to another tool. */
export function checkOwnName(connection: Shaped, stored: string, listed?: Set<string> | null): void {
  const { kind, name } = targetOf(stored);
  const tool = kind === 'tool' && !listed?.has(stored) && toolShownAs(connection, name);
  if (tool) throw shownNameError('target', name, tool);
}
