import type { InspectedSide } from '#contracts/inspections';
import type { Inspection } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import { coveredRisks } from '#policy/coverage';
import type { Call } from '../calls/call.js';

const NONE: Inspection[] = [];

/** The inspections of one side of a call. Toolgate's own tools send nothing out, and have none. */
export function inspectionsOf(
  state: StateIndex,
  { connection, target }: Pick<Call, 'connection' | 'target'>,
  on: InspectedSide,
): Inspection[] {
  const all = state.inspections.group(connection.workspace);
  if (all.size === 0 || connection.kind === 'built-in') return NONE;
  const present = state.connections.get(connection.id) ?? connection;
  const targets = target.kind === 'request' ? target.scopes : [target];
  return [...all.values()].filter(
    (inspection) =>
      inspection.on === on && targets.some((named) => coveredRisks(inspection, present, named).length > 0),
  );
}
