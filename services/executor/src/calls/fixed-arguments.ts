import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { type Shaped, toolShapeOf } from '#contracts/tool-shape';
import { operationIdsOf, type Target } from '#policy/target';
import type { AuditEntry } from './audit-entry.js';
import { digestOf } from './call-identity.js';
import { type Call, hasBeenSent } from './call.js';

/** The call of a tool, with the arguments that its shape fixes. */
export function withFixedArguments<Given extends Call>(call: Given, audit: AuditEntry): Given {
  const { connection, target, params } = call;
  if (!connection.toolShapes || target.kind !== 'tool' || hasBeenSent(call)) return call;
  const fixed = FixedArguments.ofShape(toolShapeOf(connection, target.name), connection.kind);
  const args = fixed?.putInto(objectOf(params.arguments));
  if (!args || args === params.arguments) return call;
  audit.setArguments(args);
  return { ...call, params: { ...params, arguments: args }, isAmended: true };
}

/** A stored call is sent as it was stored, or not at all. An inspection may have redacted a fixed value both times. */
export function refuseIfAmendedSinceStored(call: Call): void {
  const { source, isAmended } = call;
  if (isAmended && source.kind === 'stored' && digestOf(call) !== source.stored.digest) throw fixedAnew();
}

export function fixedAnew(): ToolgateError {
  return new ToolgateError(
    'withdrawn',
    'The fixed arguments of its tool were changed while it waited. The call was not made.',
  );
}

/** The tools or operations whose shapes bear on a call. A batch could run any. */
export function toolsOf(target: Target, { toolShapes }: Shaped): string[] {
  if (target.kind !== 'request') return target.kind === 'tool' ? [target.name] : [];
  return target.isOpaque ? Object.keys(toolShapes ?? {}) : operationIdsOf(target);
}

/** Whether other arguments have been fixed for its tool or operation since the call was resolved. */
export function hasOtherFixedArguments({ caller, connection, target }: Call): boolean {
  const current = caller.current(connection);
  if (!current?.toolShapes || current === connection) return false;
  return toolsOf(target, current).some((tool) => {
    const fixed = toolShapeOf(current, tool)?.fixedArguments;
    return fixed !== undefined && fixed !== toolShapeOf(connection, tool)?.fixedArguments;
  });
}
