import { builtInTools, isBuiltInTool } from '#contracts/built-in';
import { ToolgateError } from '#contracts/errors';
import { EVERY_TARGET } from '#contracts/marks';
import { BUILT_IN_LABEL } from '#contracts/names';
import { type Provider, UNMAPPED } from '#contracts/provider';
import { TEMPLATE } from '#contracts/state';
import { nearestName } from './spelling.js';
import { isPlainUri, type McpTarget, OPERATION, ruleTarget } from './target.js';

const KIND = /^(tool|prompt|resource):\s*(.+)$/is;
const RISK_CLASS = /^(?:risk:\s*)?(read|write|destructive)$/i;

/** What decides how a target is read. Only an account has scopes and operations. */
export interface TargetContext {
  label: string;
  scopes?: string[];
  operations?: string[];
}

export function accountContext(label: string, { scopes, endpoints }: Provider): Required<TargetContext> {
  const operations = new Set(Object.values(endpoints).flatMap(({ name }) => name ?? []));
  return { label, scopes: Object.keys(scopes), operations: [...operations] };
}

/** The stored form of a rule's target as a person writes it. */
export function readTarget(written: string, context: TargetContext): string {
  const uri = context.scopes ? undefined : /^resource:\s*(.+)$/is.exec(written)?.[1];
  // As a name, a URI would lose its fragment. As a template with no variable, it keeps it.
  if (uri && (/\{.*\}/s.test(uri) || !isPlainUri(uri))) return TEMPLATE + uri;
  const risk = RISK_CLASS.exec(written)?.[1];
  if (risk) return `risk:${risk.toLowerCase()}`;
  return written === '*' ? written : readNamedTarget(written, context);
}

/** In the place of a label, for a rule of the whole workspace. */
export const EVERY_CONNECTION = '*';

export function isBareRiskClass(written: string): boolean {
  return RISK_CLASS.test(written) && !written.includes(':');
}

/** The stored form of one of a connection's tools, prompts, resources, scopes or operations. */
export function readNamedTarget(written: string, { label, scopes, operations = [] }: TargetContext): string {
  if (label === BUILT_IN_LABEL) return parseBuiltInTool(written);
  const scope = label === EVERY_CONNECTION && /^scope:\s*(.+)$/is.exec(written)?.[1];
  if (scope) return ruleTarget({ kind: 'scope', name: scope });
  const operation = /^operation:\s*(.+)$/is.exec(written)?.[1];
  if (operation && label === EVERY_CONNECTION) return OPERATION + operation;
  if (!scopes) return parseNamedTarget(written, label);
  return operation && !scopes.includes(written)
    ? parseOperation(operation, operations, label)
    : parseScope(written, scopes, operations, label);
}

/** The stored form of what labels are set for. A resource can be a template, as in a rule. */
export function readLabelled(written: string, context: TargetContext): string {
  if (written === EVERY_TARGET) return written;
  const stored = (/^resource:/i.test(written) ? readTarget : readNamedTarget)(written, context);
  if (!stored.startsWith(OPERATION)) return stored;
  throw new ToolgateError('invalid_request', `Labels are set for a scope, and "${written}" is an operation.`);
}

function parseBuiltInTool(written: string): string {
  const name = written.replace(/^tool:\s*/i, '');
  if (isBuiltInTool(name)) return ruleTarget({ kind: 'tool', name });
  throw new ToolgateError(
    'invalid_request',
    `target: the built-in tools that take rules are ${Object.keys(builtInTools).join(', ')}.`,
  );
}

function parseOperation(wanted: string, operations: string[], label: string): string {
  // An import writes the document's `repos/get` as `repos_get`.
  const tidied = wanted.match(/[\w-]+/g)?.join('_') ?? '';
  const id = soleSpelling(wanted, operations) ?? soleSpelling(tidied, operations);
  if (id) return OPERATION + id;
  const nearest = nearestName(wanted, operations);
  throw new ToolgateError(
    'invalid_request',
    `target: "${label}" has no operation "${wanted}".${nearest ? ` Did you mean "${OPERATION}${nearest}"?` : ''}`,
  );
}

/** The name itself, or the only one that differs from it in letter case alone. */
function soleSpelling(wanted: string, names: string[]): string | undefined {
  if (names.includes(wanted)) return wanted;
  const [name, rival] = names.filter((each) => each.toLowerCase() === wanted.toLowerCase());
  return rival ? undefined : name;
}

function parseScope(written: string, scopes: string[], operations: string[], label: string): string {
  const wanted = written.replace(/^scope:\s*/i, '');
  const names = [UNMAPPED, ...scopes];
  const name = soleSpelling(wanted, names);
  if (name) return ruleTarget({ kind: 'scope', name });
  const operation = soleSpelling(wanted.replace(/^tool:\s*/i, '').replace(`${label}__`, ''), operations);
  const nearest = operation ? OPERATION + operation : nearestName(wanted, names);
  throw new ToolgateError(
    'invalid_request',
    `target: "${label}" has no scope "${wanted}".${nearest ? ` Did you mean "${nearest}"?` : ''} It has ${names.slice(0, 12).join(', ')}${names.length > 12 ? ` and more (GET /accounts/${label}/scopes)` : ''}.`,
  );
}

/**
 * One tool, prompt or resource. A name that was probably meant as something else is refused: a block that
 * matches nothing would look like protection and give none.
 */
function parseNamedTarget(written: string, label: string): string {
  const [, kind, name] = KIND.exec(written) ?? [];
  if (kind && name) return ruleTarget({ kind: kind.toLowerCase() as McpTarget['kind'], name });
  const doubt = doubtAbout(written, label);
  if (!doubt) return ruleTarget({ kind: 'tool', name: written });
  throw new ToolgateError(
    'invalid_request',
    `target: ${doubt}. For a tool with exactly this name, write "tool:${written}".`,
  );
}

export function showTarget(stored: string, label: string): string {
  const [, kind, name = ''] = /^(tool|risk|scope):(.*)$/s.exec(stored) ?? [];
  const isPlain =
    kind === 'risk' ||
    (kind === 'scope' && label !== EVERY_CONNECTION) ||
    (kind === 'tool' && !KIND.test(name) && !RISK_CLASS.test(name) && !doubtAbout(name, label));
  return isPlain ? name : stored.replace(/^template:/, 'resource:');
}

function doubtAbout(name: string, label: string): string | undefined {
  if (name.startsWith(`${label}__`)) return `use the upstream's own name of the tool, without "${label}__"`;
  if (label === EVERY_CONNECTION && name.includes('__'))
    return "use the upstream's own name of the tool, without a label";
  if (label === EVERY_CONNECTION && name === UNMAPPED) return `write a scope as "scope:${UNMAPPED}"`;
  if (label === EVERY_CONNECTION && /^(scope|operation):/i.test(name)) return 'that is no tool';
  if (name.includes('*')) return '"*" stands alone; there are no patterns';
  if (name.includes('://')) return 'write a resource as "resource:URI"';
  return /^risk:/i.test(name) ? 'the risk classes are read, write and destructive' : undefined;
}

/** Risk classes or labels, by their targets as people write them. */
export function showKeys<Value>(byTarget: Record<string, Value>, label: string): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(byTarget).map(([target, value]) => [showTarget(target, label), value]),
  );
}
