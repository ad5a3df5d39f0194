import type { EntityManager } from 'typeorm';
import type { AuditRecord } from '#contracts/audit';
import { type Erasure, erasureSchema, PAYLOADS_ERASED } from '#contracts/payloads';

type CallFacts = Pick<AuditRecord, 'person' | 'time'>;

/** The row stays for good, so that nothing is kept which arrives late or is stored again. Hold the chain's lock. */
export async function noteErasure(
  manager: EntityManager,
  { workspace, person, until }: Erasure,
): Promise<void> {
  await manager.query(
    `INSERT INTO audit.erasures VALUES ($1, $2, $3, false)
     ON CONFLICT (workspace, person) DO UPDATE SET until = $3, is_finished = false WHERE erasures.until < $3`,
    [workspace, person, until],
  );
}

export function erasuresAmong(records: AuditRecord[]): Erasure[] {
  return records.flatMap(({ action, workspace, subject: person, details }) =>
    action === PAYLOADS_ERASED
      ? (erasureSchema.safeParse({ workspace, person, until: details?.until }).data ?? [])
      : [],
  );
}

/** Those of the transaction's workspace's calls that an erasure covers. */
export async function erasedAmong<Call extends CallFacts>(
  manager: EntityManager,
  calls: Call[],
): Promise<Set<Call>> {
  const people = [...new Set(calls.flatMap(({ person }) => person ?? []))];
  if (people.length === 0) return new Set();
  const rows = await manager.query<{ person: string; until: Date }[]>(
    'SELECT person, until FROM audit.erasures WHERE person = ANY($1)',
    [people],
  );
  const untils = new Map<string | undefined, number>(
    rows.map(({ person, until }) => [person, until.getTime()]),
  );
  return new Set(calls.filter(({ person, time }) => Date.parse(time) <= (untils.get(person) ?? -Infinity)));
}
