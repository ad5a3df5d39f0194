import { type Catalogue, type DiscoveredHealth, listKinds, lists, SHARED } from '#contracts/catalogue';
import { objectOf } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import { lacksToken } from '#contracts/token-exchange';
import type { CatalogueEntity } from './catalogue.entity.js';
import { digestsOf } from './digests.js';

/** Between a catalogue and the columns that summarise it. */

export async function columnsOf(
  catalogue: Catalogue,
): Promise<Partial<CatalogueEntity> & { digest: string }> {
  return {
    ...(await digestsOf(catalogue, new Pace())),
    toolCount: catalogue.tools.length,
    pendingChanges: catalogue.changes.length,
    protocolVersion: catalogue.dialect.revision,
    sendsChanges: listKinds.some(
      (kind) => objectOf(catalogue.capabilities[lists[kind].capability]).listChanged === true,
    ),
  };
}

/** Of a server with a catalogue for each person, the latest success speaks for all: one bad token is no outage. */
export function healthOf(rows: CatalogueEntity[]): DiscoveredHealth {
  const newest = (time: 'discoveredAt' | 'checkedAt'): CatalogueEntity | undefined =>
    rows.filter((row) => row[time]).sort((one, other) => other[time]!.getTime() - one[time]!.getTime())[0];
  const row = newest('discoveredAt') ?? newest('checkedAt') ?? rows[0]!;
  const circuitFailure = rows.find((each) => each.circuitFailure)?.circuitFailure;
  // That one person has to connect, or has lost the access that they had, says nothing of the server.
  const hasLostAccess = row.discoveredAt !== null && row.failure?.code === 'upstream_unauthorized';
  const mustSignIn = row.failure && (row.failure.connect !== undefined || lacksToken(row.failure));
  const isOnePersons = row.owner !== SHARED && (mustSignIn || hasLostAccess);
  const failure = circuitFailure ?? (isOnePersons ? null : row.failure);
  return {
    status: failure ? 'unhealthy' : row.discoveredAt ? 'healthy' : 'unknown',
    error: failure && { code: failure.code, message: failure.message },
    circuit: circuitFailure ? 'open' : 'closed',
    checkedAt: row.checkedAt?.toISOString() ?? null,
    discoveredAt: row.discoveredAt?.toISOString() ?? null,
    recoveredAt: row.recoveredAt?.getTime(),
    protocolVersion: row.protocolVersion,
    toolCount: row.toolCount,
    pendingChanges: Math.max(...rows.map(({ pendingChanges }) => pendingChanges)),
  };
}
