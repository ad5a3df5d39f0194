import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import {
  type EntityManager,
  type FindOptionsWhere,
  IsNull,
  LessThan,
  Not,
  type QueryDeepPartialEntity,
} from 'typeorm';
import { credentialPath } from '#contracts/credentials';
import { ToolgateError } from '#contracts/errors';
import { writeJson } from '#contracts/json-text';
import { subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';
import { isOfCommit } from '#infrastructure/postgres/postgres-errors';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Vault } from '#infrastructure/vault/vault';
import type { Caller } from '../callers/caller.js';
import { essentialParams, splitMeta } from '../calls/call-identity.js';
import type { DecidedCall } from '../calls/call.js';
import { CallAnnouncer, type Origin } from './call-announcer.js';
import { type CallChanged, joinKeyOf } from './call-changed.js';
import { columnsOfNewCall, type Keeping, releasedBy } from './call-columns.js';
import { CallPayloads } from './call-payloads.js';
import { ClaimLog } from './claim-log.js';
import { endedUnrun, lapseOf, MAY_BE_STORED } from './endings.js';
import { type CallRef, StoredCall } from './stored-call.entity.js';

/** TypeORM's type for a write does not take a JSON column with open fields. */
type Columns = QueryDeepPartialEntity<StoredCall>;

interface TaskPage {
  connection?: string;
  after?: StoredCall;
  count: number;
}

/** Stored calls in Postgres. Every executor hears when one changes; the event's name is the call's id. */
@Injectable()
export class StoredCallRepository {
  readonly changes = new EventEmitter<Record<string, [CallChanged]>>().setMaxListeners(0);

  constructor(
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly state: StateFollower,
    private readonly announcer: CallAnnouncer,
    private readonly payloads: CallPayloads,
    private readonly claims: ClaimLog,
  ) {
    bus.subscribe<CallChanged>(subjects.storedCallChanged, (changed) => {
      this.changes.emit(changed.id, changed);
      if (changed.isDue) this.changes.emit('due', changed);
    });
  }

  /** Stores the call, or finds the one that it repeats. */
  async keep(call: DecidedCall, keeping: Keeping = {}): Promise<StoredCall> {
    const { isAsync = false, idempotencyKey, task } = keeping;
    const { caller, decision } = call;
    const { workspace, id: callerId } = caller;
    // Clients put ids of their own in `_meta`, so it does not tell calls apart. The first is shown, and sent.
    const { ofCall } = splitMeta(call.params);
    const params = {
      ...essentialParams(call.params),
      ...(Object.keys(ofCall).length > 0 && { _meta: ofCall }),
    };
    const columns = columnsOfNewCall(call, keeping, this.state.index, this.settings);
    const { digest, createdAt } = columns;

    const findOrInsert = async (manager: EntityManager): Promise<{ stored: StoredCall; isNew: boolean }> => {
      await manager.query('SELECT pg_advisory_xact_lock(hashtext($1))', [
        callerId + (idempotencyKey ?? digest),
      ]);
      const joinKey = idempotencyKey ? { idempotencyKey } : { digest, isJoinable: true };
      // A call that has been sent already joins no other.
      const known = !task?.upstream && (await manager.findOneBy(StoredCall, { callerId, ...joinKey }));
      if (known) return { stored: known, isNew: false };

      const limit = this.settings.TOOLGATE_MAX_WAITING_CALLS;
      if ((await manager.countBy(StoredCall, { callerId, state: Not('finished') })) >= limit) {
        throw new ToolgateError(
          'rate_limited',
          `This caller already has ${limit} calls waiting (TOOLGATE_MAX_WAITING_CALLS).`,
        );
      }
      const row = manager.create(StoredCall, columns);
      await this.claims.begin(row);
      await manager.insert(StoredCall, {
        ...row,
        ...(await this.payloads.sealed(manager, row, { params: writeJson(params) })),
      } as Columns);
      await this.announcer.note(manager, undefined, row);
      return { stored: row, isNew: true };
    };
    // These run without their caller, once they are stored.
    const inDoubt = (error: unknown): Promise<never> =>
      Promise.reject((isAsync || task) && isOfCommit(error) ? MAY_BE_STORED : error);
    const { stored, isNew } = await this.database
      .inWorkspace(workspace, findOrInsert, callerId)
      .catch(inDoubt);

    if (isNew) return stored.hasToken ? this.keepToken(stored, caller.userToken!) : this.announce(stored);
    if (!idempotencyKey && stored.expiresAt <= createdAt && stored.state !== 'running') {
      await this.change(stored, () => ({ isJoinable: false }));
      return this.keep(call, { isAsync, task });
    }
    const joined = (now: StoredCall): Partial<StoredCall> => ({
      ...(isAsync && !now.isAsync && { isAsync }),
      // A runner may have taken an asynchronous call that is ready, and would not run it as a task.
      ...(task && !now.task && (now.state === 'waiting' || !now.isAsync) && { task }),
      ...releasedBy(decision, now),
    });
    return Object.keys(joined(stored)).length > 0 ? this.change(stored, joined).catch(inDoubt) : stored;
  }

  /** A caller's tasks, newest first. */
  tasksOf(
    { workspace, id: callerId }: Caller,
    { connection, after, count }: TaskPage,
  ): Promise<StoredCall[]> {
    const where = {
      ...{ callerId, task: Not(IsNull()) },
      ...(connection !== undefined && { connection }),
      ...(after && { position: LessThan(after.position) }),
    };
    const options = { where, order: { position: 'DESC' }, take: count } as const;
    return this.database.inWorkspace(workspace, (manager) => manager.find(StoredCall, options), callerId);
  }

  /** A call is found only by the caller that made it. */
  async own(caller: Caller, id: string): Promise<StoredCall> {
    const stored =
      /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id) &&
      (await this.find(caller.workspace, { id, callerId: caller.id }));
    if (!stored) throw new ToolgateError('unknown_call', 'This caller has no stored call with that id.');
    return stored;
  }

  async find(workspace: string, where: FindOptionsWhere<StoredCall>): Promise<StoredCall | undefined> {
    const stored = await this.database.inWorkspace(
      workspace,
      (manager) => manager.findOneBy(StoredCall, { ...where, workspace }),
      typeof where.callerId === 'string' ? where.callerId : undefined,
    );
    return stored ? this.endIfLapsed(stored) : undefined;
  }

  /** It makes no query for a call that can go on. */
  async endIfLapsed(call: StoredCall): Promise<StoredCall> {
    return lapseOf(call, this.state.index) ? this.change(call, () => undefined) : call;
  }

  /** Changes a call under its lock. One that has lapsed ends first. `step` returns nothing to leave it. */
  async change(
    { workspace, id, callerId }: CallRef,
    step: (call: StoredCall) => Partial<StoredCall> | undefined,
    origin?: Origin,
  ): Promise<StoredCall> {
    let hasChanged = false;
    const apply = async (manager: EntityManager): Promise<StoredCall> => {
      const before = await manager.findOneOrFail(StoredCall, {
        where: { id },
        lock: { mode: 'pessimistic_write' },
      });
      const lapse = lapseOf(before, this.state.index);
      const columns = { ...lapse, ...step({ ...before, ...lapse }) };
      const call = { ...before, ...columns };
      hasChanged = Object.keys(columns).length > 0;
      if (hasChanged) {
        await manager.update(
          StoredCall,
          id,
          (await this.payloads.sealed(manager, before, columns)) as Columns,
        );
        await this.announcer.note(manager, before, call, origin);
      }
      return call;
    };
    const after = await this.database.inWorkspace(workspace, apply, callerId);
    return hasChanged ? this.announce(after) : after;
  }

  async token(call: StoredCall): Promise<string | undefined> {
    return call.hasToken && call.state !== 'finished'
      ? ((await this.vault.read(tokenPath(call))) as { token: string }).token
      : undefined;
  }

  async dropToken(call: CallRef): Promise<void> {
    await this.vault.destroy(tokenPath(call));
    await this.database.inWorkspace(call.workspace, (manager) =>
      manager.update(StoredCall, call.id, { hasToken: false }),
    );
  }

  /** The row comes first, so that whatever happens there is a record of a token to delete. */
  private async keepToken(call: StoredCall, token: string): Promise<StoredCall> {
    try {
      await this.vault.create(tokenPath(call), { token });
    } catch (error) {
      const ending = this.change(call, (now) => ({
        ...endedUnrun(now, error as ToolgateError),
        idempotencyKey: null,
      }));
      // Vault may have the token after all, and a call that could not be ended then runs.
      throw await ending.then(
        () => error,
        () => (call.isAsync ? MAY_BE_STORED : error),
      );
    }
    // The call is whole by now and will run, so its caller must not be told that it has failed.
    return this.change(call, () => ({ touchedAt: new Date() })).catch((err: unknown) => {
      log.warn({ err }, "Could not note that a call's token is in Vault, so the call may start late");
      return this.announce(call);
    });
  }

  private announce(call: StoredCall): StoredCall {
    const isDue = call.isAsync && call.state === 'ready' && call.touchedAt.getTime() <= Date.now();
    this.bus.publish<CallChanged>(subjects.storedCallChanged, {
      id: call.id,
      isDue,
      joinKey: call.approval ? joinKeyOf(call) : undefined,
    });
    this.announcer.flush();
    return call;
  }
}

function tokenPath({ workspace, id }: CallRef): string {
  return credentialPath(workspace, `call-${id}`);
}
