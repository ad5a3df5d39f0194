import { Injectable } from '@nestjs/common';
import type { QuotaRoom, QuotaUse } from '#contracts/quotas';
import type { Input } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { Situation } from '#policy/matching';
import { canFit, demandsOf } from '#policy/quota-demands';
import { findPools, readByIndex, readStandings } from './ledger.repository.js';
import { askedOf } from './ledger.service.js';

const MAX_POOLS = 20;
const LEAST_AMOUNT = 1e-9;

/** Reads the ledger for people, and charges nothing. */
@Injectable()
export class QuotaUseService {
  constructor(
    private readonly database: Database,
    private readonly state: StateFollower,
  ) {}

  async use({ workspace, quotas }: Input<'executor.quotaUse'>): Promise<QuotaUse> {
    const windows = new Map(quotas.map(({ id, window }) => [id, window]));
    const all = await this.database.inWorkspace(workspace, async (manager) => {
      await readByIndex(manager);
      const pools = await findPools(manager, [...windows.keys()]);
      const asked = pools.map((pool) => ({
        ...pool,
        window: windows.get(pool.quotaId)!,
        limit: 1e15,
        amount: 0,
      }));
      return (await readStandings(manager, asked)).map(({ used }, at) => ({ ...pools[at]!, used }));
    });
    const use: QuotaUse = {};
    for (const { quotaId, pool, used } of all.sort((one, other) => other.used - one.used))
      if (used > 0 && (use[quotaId] ??= []).length < MAX_POOLS) use[quotaId].push({ pool, used });
    return use;
  }

  /** Undefined if no quota covers the call. */
  async roomFor(situation: Situation, at?: string): Promise<QuotaRoom[] | undefined> {
    const workspace = situation.workspace.id;
    const demands = demandsOf(this.state.index.quotas.group(workspace).values(), situation);
    if (demands.length === 0) return undefined;
    const asked = demands.map((demand) =>
      askedOf(canFit(demand) ? demand : { ...demand, amount: LEAST_AMOUNT }),
    );
    const standings = await this.database
      .inWorkspace(workspace, (manager) => readByIndex(manager).then(() => readStandings(manager, asked, at)))
      .catch(() => undefined);
    return demands.map((demand, place) => {
      const { quota, amount } = demand;
      const standing = standings?.[place];
      const isHopeless =
        !canFit(demand) && (situation.args !== undefined || quota.sum === null || amount > 0);
      const waitMs = isHopeless || amount === 0 ? undefined : (standing?.waitMs ?? undefined);
      return {
        ...{ id: quota.id, name: quota.name ?? undefined, message: quota.message ?? undefined },
        ...{ limit: quota.limit, window: quota.window, sum: quota.sum ?? undefined },
        mode: quota.mode ?? 'enforce',
        amount: Number.isNaN(amount) ? undefined : amount,
        used: standing?.used,
        hasRoom: isHopeless ? false : standing && waitMs === undefined,
        retryAfterMs: waitMs,
      };
    });
  }
}
