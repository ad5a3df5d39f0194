import type { InspectedSide } from '#contracts/inspections';
import { digestJson } from '#contracts/json';
import type { Connection, Inspection } from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import { coveredRisks, partsFor } from '#policy/coverage';
import type { Caller } from '../callers/caller.js';
import type { Call } from '../calls/call.js';
import type { Item } from '../catalogues/item.js';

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
  return [...all.values()].filter(
    (inspection) =>
      inspection.on === on &&
      partsFor(inspection, present, target).some(
        (named) => coveredRisks(inspection, present, named).length > 0,
      ),
  );
}

/** Those that could be about a call of this caller whose target is not known. */
export function possibleInspections(state: StateIndex, { workspace, memberId }: Caller): Inspection[] {
  return [...state.inspections.group(workspace).values()].filter(
    ({ on, connectionId }) =>
      on === 'arguments' && (state.connections.get(connectionId)?.ownerId ?? memberId) === memberId,
  );
}

/** A redacted result need not fit its tool's output schema, and a client that checks that would refuse it. */
export function mayBreakOutputSchema(state: StateIndex, connection: Connection, item: Item): boolean {
  return (
    item.hasOutputSchema &&
    inspectionsOf(state, { connection, target: item.target }, 'results').some(
      ({ action }) => action === 'redact',
    )
  );
}

/** It changes with whatever an inspection would do differently. */
export function versionOf({ name, ...settings }: Inspection): string {
  return digestJson(settings);
}
