import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { FairLimiter } from '#infrastructure/fair-limiter';
import { inBackground } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { canFit, type Demand } from '#policy/quota-demands';
import type { Caller } from '../callers/caller.js';
import {
  type Asked,
  cancel,
  lockPools,
  type Pool,
  post,
  readStandings,
  restoreReceipt,
  useReceipt,
} from './ledger.repository.js';

const WAIT_SECONDS = 10;
const RETRY_MS = 2000;
const GIVE_BACK_TRIES = 30;

/** A pool that has no room for a call. */
export interface Shortage extends Demand {
  used: number;
  waitMs: number;
}

export interface Charge {
  /** If one of these is enforced, nothing has been charged. */
  shortages: Shortage[];
  giveBack?(): Promise<void>;
}

export function askedOf({ quota: { id, window, limit }, pool, amount }: Demand): Asked {
  return { quotaId: id, pool, window, limit, amount };
}

/** Charges a call to all of its quotas or to none, exactly, on whichever replica. */
@Injectable()
export class LedgerService {
  /** Calls for the same pools queue here, so that a flood holds one connection to PostgreSQL, and a workspace two. */
  private readonly turns = new FairLimiter([Infinity, 2, 1]);

  constructor(private readonly database: Database) {}

  /** With a `receipt` that has not been used, the call has been charged in an earlier round. */
  async charge(caller: Caller, demands: Demand[], receipt?: string): Promise<Charge> {
    const due = demands.filter((demand) => canFit(demand) && demand.amount > 0);
    if (due.length === 0) return { shortages: [] };
    const [id, pools] = [randomUUID(), due.map(askedOf)];
    let undo: ((manager: EntityManager) => Promise<void>) | undefined;
    const giveBack = async (): Promise<void> => undo && this.insist(caller, pools, undo);

    const book = async (manager: EntityManager): Promise<Shortage[]> => {
      if (receipt && (await useReceipt(manager, caller.workspace, receipt))) {
        undo = (later) => restoreReceipt(later, receipt);
        return [];
      }
      const standings = await readStandings(manager, pools);
      const shortages = standings.flatMap(({ used, waitMs }, at) =>
        waitMs === null ? [] : [{ ...due[at]!, used, waitMs }],
      );
      const fitting = pools.filter((_pool, at) => standings[at]!.waitMs === null);
      if (fitting.length === 0 || shortages.some(({ quota }) => quota.mode !== 'observe')) return shortages;
      const postings = await post(manager, caller.workspace, id, fitting);
      undo = (later) => cancel(later, id, postings);
      return shortages;
    };
    try {
      return { shortages: await this.withPools(caller, pools, book), giveBack };
    } catch (error) {
      // A commit whose answer was lost may have counted.
      inBackground('give back a charge', giveBack());
      throw error;
    }
  }

  /** Resolves after the first try. If all fail the charge stays, which errs on the safe side. */
  private async insist(
    caller: Caller,
    pools: Pool[],
    undo: (manager: EntityManager) => Promise<void>,
  ): Promise<void> {
    const retry = async (): Promise<void> => {
      for (let tries = 2; ; tries++) {
        await delay(RETRY_MS, undefined, { ref: false });
        try {
          return await this.withPools(caller, pools, undo, 'undo');
        } catch (error) {
          if (tries === GIVE_BACK_TRIES) throw error;
        }
      }
    };
    await this.withPools(caller, pools, undo, 'undo').catch(() =>
      inBackground('give back a charge', retry()),
    );
  }

  private async withPools<Value>(
    { workspace, id }: Caller,
    pools: Pool[],
    work: (manager: EntityManager) => Promise<Value>,
    queue = id,
  ): Promise<Value> {
    const patience = new AbortController();
    const message = `It waited for its turn for ${WAIT_SECONDS} s.`;
    const timer = setTimeout(
      () => patience.abort(new ToolgateError('unavailable', message)),
      WAIT_SECONDS * 1000,
    );
    const locked = (manager: EntityManager): Promise<Value> =>
      lockPools(manager, pools).then(() => work(manager));
    const path = [workspace, pools.map(({ quotaId, pool }) => quotaId + pool).join(), queue];
    try {
      return await this.turns.run(
        path,
        () => this.database.inWorkspace(workspace, locked, id),
        patience.signal,
      );
    } finally {
      clearTimeout(timer);
    }
  }
}
