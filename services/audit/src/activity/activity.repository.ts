import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { Activity, ActivityRange } from '#contracts/activity';
import type { AuditRecord, RuleMatches } from '#contracts/audit';
import { Database } from '#infrastructure/postgres/database';
import { readMatches } from './rule-matches.js';

const SLOT_MS = 5 * 60_000;
const ERRORS = new Set<unknown>(['error', 'failed', 'unknown']);
/** Durations are counted in classes, this many for each doubling. */
const CLASSES = 4;
const ranges: Record<ActivityRange, { stepMinutes: number; steps: number }> = {
  '1h': { stepMinutes: 5, steps: 12 },
  '24h': { stepMinutes: 60, steps: 24 },
  '7d': { stepMinutes: 360, steps: 28 },
  '30d': { stepMinutes: 1440, steps: 30 },
};

interface Count {
  time: number;
  measure: string;
  count: number;
}

interface Mark {
  time: number;
  measure: string;
  approvalId?: string;
}

/** Adds records to the running counts, so that a chart costs the same however long the log is. */
export async function countActivity(
  manager: EntityManager,
  workspace: string,
  records: AuditRecord[],
): Promise<void> {
  const made: Mark[] = [];
  for (const record of records) {
    const time = Math.floor(Date.parse(record.time) / SLOT_MS) * SLOT_MS;
    for (const measure of measuresOf(record)) made.push({ time, measure, approvalId: record.approvalId });
  }
  const slots = Map.groupBy(await withoutRepeats(manager, workspace, made), ({ time }) => time);
  const counts = [...slots].flatMap(([time, marks]) =>
    [...Map.groupBy(marks, ({ measure }) => measure)].map(([measure, { length: count }]) => ({
      workspace,
      time: new Date(time),
      measure,
      count,
    })),
  );
  if (counts.length === 0) return;
  await manager.query(
    `INSERT INTO audit.activity SELECT * FROM json_populate_recordset(NULL::audit.activity, $1)
     ON CONFLICT (workspace, time, measure) DO UPDATE SET count = activity.count + excluded.count`,
    [JSON.stringify(counts)],
  );
}

export async function dropOldActivity(manager: EntityManager): Promise<void> {
  for (const table of ['activity', 'counted_approvals'])
    await manager.query(`DELETE FROM audit.${table} WHERE time < now() - interval '31 days'`);
}

/** A reviewed call has a record for each time that its caller asked after it, and adds to each measure once. */
async function withoutRepeats(manager: EntityManager, workspace: string, marks: Mark[]): Promise<Mark[]> {
  const reviewed = marks.filter(({ approvalId }) => approvalId);
  if (reviewed.length === 0) return marks;
  const inserted = await manager.query<{ id: string; measure: string }[]>(
    `INSERT INTO audit.counted_approvals SELECT $1, unnest($2::uuid[]), unnest($3::text[])
     ON CONFLICT DO NOTHING RETURNING id, measure`,
    [workspace, reviewed.map(({ approvalId }) => approvalId), reviewed.map(({ measure }) => measure)],
  );
  const firsts = new Set(inserted.map(({ id, measure }) => id + measure));
  return marks.filter(({ approvalId, measure }) => !approvalId || firsts.delete(approvalId + measure));
}

function measuresOf({ kind, phase, decision, outcome, durationMs }: AuditRecord): string[] {
  if (kind !== 'call') return [];
  const measures = phase === 'end' ? [] : decision ? ['calls', decision] : ['calls'];
  if (phase === 'end' && durationMs) measures.push(`ms ${Math.round(Math.log2(durationMs) * CLASSES)}`);
  if (ERRORS.has(outcome)) measures.push('errors');
  return measures;
}

@Injectable()
export class ActivityRepository {
  constructor(private readonly database: Database) {}

  matches(workspace: string, ids: string[]): Promise<RuleMatches> {
    return this.database.inWorkspace(workspace, (manager) => readMatches(manager, workspace, ids));
  }

  async read(workspace: string, range: ActivityRange): Promise<Omit<Activity, 'incomplete'>> {
    const { stepMinutes, steps } = ranges[range];
    const stepMs = stepMinutes * 60_000;
    const first = (Math.floor(Date.now() / stepMs) - steps + 1) * stepMs;
    const counts = await this.database.inWorkspace(workspace, (manager) =>
      manager.query<Count[]>(
        `SELECT (extract(epoch FROM date_bin(make_interval(mins => $3), time, 'epoch')) * 1000)::bigint AS time,
           measure, sum(count)::bigint AS count
         FROM audit.activity WHERE workspace = $1 AND time >= $2 GROUP BY 1, 2`,
        [workspace, new Date(first), stepMinutes],
      ),
    );
    const byStep = Map.groupBy(counts, ({ time }) => time);
    const times = Array.from({ length: steps }, (_, index) => first + index * stepMs);
    return {
      stepMinutes,
      total: figuresOf(counts),
      steps: times.map((time) => ({
        time: new Date(time).toISOString(),
        ...figuresOf(byStep.get(time) ?? []),
      })),
    };
  }
}

function figuresOf(counts: Count[]): Activity['total'] {
  const sum = (some: { count: number }[]): number => some.reduce((total, { count }) => total + count, 0);
  const of = (name: string): number => sum(counts.filter(({ measure }) => measure === name));
  const durations = counts
    .filter(({ measure }) => measure.startsWith('ms '))
    .map(({ measure, count }) => ({ ms: 2 ** (Number(measure.slice(3)) / CLASSES), count }))
    .sort((one, other) => one.ms - other.ms);
  const quantile = (share: number): number | null => {
    let left = sum(durations) * share;
    const found = durations.find(({ count }) => (left -= count) <= 0);
    return found ? Number(found.ms.toPrecision(2)) : null;
  };
  return {
    ...{
      calls: of('calls'),
      errors: of('errors'),
      allowed: of('allow'),
      reviewed: of('review'),
      blocked: of('block'),
    },
    ...{ medianMs: quantile(0.5), p95Ms: quantile(0.95) },
  };
}
