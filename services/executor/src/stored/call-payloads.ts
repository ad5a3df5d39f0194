import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import { cutInto, sizeOf } from '#contracts/json-text';
import { type Outline, readOutline, SMALL_JSON_BYTES } from '#contracts/large-json/outline';
import { readJson } from '#contracts/large-json/read-json';
import type { Erasure } from '#contracts/payloads';
import type { Output } from '#contracts/rpc/operations';
import { MemoryBudget, type Shares, type Tenant } from '#infrastructure/memory-budget';
import { Database } from '#infrastructure/postgres/database';
import { PayloadSealer } from '#infrastructure/vault/sealer';
import { relayedMessage } from '#upstream/mcp/message-outline';
import { paramsOutline } from '../calls/outlines.js';
import type { StoredOutcome } from './endings.js';
import { type CallRef, StoredCall } from './stored-call.entity.js';

type Column = 'params' | 'outcome';
type FindRoom = (tenant: Tenant, size: number) => Promise<void> | undefined;

/** Encrypting and sending this much takes about a millisecond. */
const PIECE_BYTES = 256 * 1024;
/** What a column holds in place of a payload that lies in pieces: its size, and what tells it from an earlier one. */
const IN_PIECES = /^pieces (\d+) /;

/** Stands in place of an erased outcome. The sweeper finds by its outcome a call that it has yet to drop. */
const ERASED = 'erased';
const ERASED_AT_ONCE = 500;

const outlines: Record<Column, Outline> = {
  params: paramsOutline,
  outcome: { reply: relayedMessage.outline, failure: SMALL_JSON_BYTES, inspectedBy: SMALL_JSON_BYTES },
};

/** What a stored call was asked and answered. Both are encrypted, and are read only when needed. */
@Injectable()
export class CallPayloads {
  constructor(
    private readonly database: Database,
    private readonly sealer: PayloadSealer,
    private readonly budget: MemoryBudget,
  ) {}

  /** Gives the columns as they are to be written. It writes the pieces of a large payload itself, in the same transaction. */
  async sealed(
    manager: EntityManager,
    call: StoredCall,
    columns: Partial<StoredCall>,
  ): Promise<Partial<StoredCall>> {
    const sealed = { ...columns };
    for (const column of ['params', 'outcome'] as const) {
      const json = columns[column];
      if (Array.isArray(json)) sealed[column] = await this.write(manager, call, column, json);
    }
    return sealed;
  }

  /** For an approver, while the caller may be held with its own copy. Undefined once they are no longer kept. */
  async findParams(call: CallRef, shares: Shares): Promise<JsonObject | undefined> {
    const findRoom: FindRoom = (tenant, size) => this.budget.reserveAgain(tenant, size, shares);
    return (await this.read(call, 'params', findRoom)) as JsonObject | undefined;
  }

  /** Without `shares`, large ones are not counted in the memory budget. */
  async params(call: CallRef, shares: Shares | undefined): Promise<JsonObject> {
    const findRoom: FindRoom = (tenant, size) =>
      shares && this.budget.reserve('requests', tenant, size, shares);
    const params = (await this.read(call, 'params', findRoom)) as JsonObject | undefined;
    if (!params) throw new ToolgateError('expired', 'The call is no longer kept.', { ran: 'unknown' });
    return params;
  }

  async outcome(call: CallRef, shares: Shares): Promise<StoredOutcome> {
    const findRoom: FindRoom = (tenant, size) => this.budget.reserve('largeResults', tenant, size, shares);
    const outcome = (await this.read(call, 'outcome', findRoom).catch((error: unknown) => {
      // Only a result is large enough to find no room, so the call has run.
      throw error instanceof ToolgateError && error.code === 'rate_limited' ? error.withRan('yes') : error;
    })) as StoredOutcome | undefined;
    const message =
      'The call has ended, and its outcome is no longer kept: it is a day old, or has been erased.';
    return outcome ?? { failure: new ToolgateError('expired', message, { ran: 'unknown' }).toJSON() };
  }

  /** The rows stay, with their idempotency keys, so that nothing runs twice and an approval still says who gave it. */
  async erase({ workspace, person, until }: Erasure): Promise<Output<'executor.erasePayloads'>> {
    const query = <Rows>(sql: string): Promise<Rows> =>
      this.database.inWorkspace(workspace, (manager) => manager.query<Rows>(sql, [workspace, person, until]));
    const theirs = 'FROM executor.calls WHERE workspace = $1 AND person = $2 AND created_at <= $3';
    const hadEnded = `state = 'finished' AND touched_at <= $3`;
    let storedCalls = 0;
    for (let erased = -1; erased !== 0; storedCalls += erased)
      [, erased] = await query<[unknown, number]>(
        `UPDATE executor.calls SET params = NULL, outcome = CASE WHEN outcome IS NOT NULL THEN '${ERASED}' END WHERE id IN (
           SELECT id ${theirs} AND ${hadEnded} AND (params IS NOT NULL OR outcome <> '${ERASED}') LIMIT ${ERASED_AT_ONCE} FOR UPDATE)`,
      );
    const [{ count }] = await query<[{ count: number }]>(`SELECT count(*) ${theirs} AND NOT (${hadEnded})`);
    return { storedCalls, unfinishedCalls: count };
  }

  private async write(
    manager: EntityManager,
    { id, workspace, format }: StoredCall,
    column: Column,
    json: Buffer[],
  ): Promise<string> {
    if (sizeOf(json) <= SMALL_JSON_BYTES) {
      const text = Buffer.concat(json).toString();
      return format > 1 ? this.sealer.sealText(`${column} ${id}`, text) : text;
    }
    const payload = `pieces ${sizeOf(json)} ${randomUUID()}`;
    for (const [position, piece] of cutInto(PIECE_BYTES, json).entries()) {
      const sealed = this.sealer.sealBytes(`${column} ${id} ${payload} ${position}`, piece);
      await manager.query('INSERT INTO executor.payload_pieces VALUES ($1, $2, $3, $4, $5)', [
        id,
        payload,
        position,
        workspace,
        sealed,
      ]);
    }
    return payload;
  }

  private async read(call: CallRef, column: Column, findRoom: FindRoom): Promise<unknown> {
    const { workspace, id, callerId } = call;
    const row = await this.database.inWorkspace(
      workspace,
      (manager) =>
        manager.findOneOrFail(StoredCall, {
          where: { id },
          select: { id: true, format: true, callerId: true, [column]: true },
        }),
      callerId,
    );
    const stored = row[column] as string | null;
    if (!stored || stored === ERASED) return undefined;
    const size = Number(IN_PIECES.exec(stored)?.[1] ?? 0);
    if (size === 0) {
      const text = row.format > 1 ? this.sealer.openText(`${column} ${id}`, stored) : stored;
      return text && readJson(Buffer.from(text), outlines[column]);
    }

    await findRoom([workspace, row.callerId], size);
    const bytes = await this.readPieces(call, column, stored, size);
    return bytes && readOutline(bytes, outlines[column]);
  }

  /** Undefined if they have been dropped meanwhile. */
  private readPieces(
    { workspace, id, callerId }: CallRef,
    column: Column,
    payload: string,
    size: number,
  ): Promise<Buffer | undefined> {
    return this.database.inWorkspace(
      workspace,
      async (manager) => {
        const bytes = Buffer.allocUnsafeSlow(size);
        for (let position = 0; position * PIECE_BYTES < size; position++) {
          const [row] = await manager.query<{ sealed: Buffer }[]>(
            'SELECT sealed FROM executor.payload_pieces WHERE (call_id, payload, position) = ($1, $2, $3)',
            [id, payload, position],
          );
          const piece = row && this.sealer.openBytes(`${column} ${id} ${payload} ${position}`, row.sealed);
          if (!piece) return undefined;
          piece.copy(bytes, position * PIECE_BYTES);
        }
        return bytes;
      },
      callerId,
    );
  }
}
