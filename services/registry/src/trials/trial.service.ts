import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { parseJson } from '#contracts/json';
import { generateKey, hashKey } from '#contracts/keys';
import type { CallView } from '#contracts/platform-api';
import { Database } from '#infrastructure/postgres/database';
import { ExecutorClient } from '#infrastructure/rpc/executor-client';
import { type Actor, forbidden, isReadOnly } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { KeyEntity, keyState } from '../tables/key.entity.js';

/**
 * Calls that people make from the console. Each person has an internal key for these, so that policy and audit apply
 * as to any call.
 */
@Injectable()
export class TrialService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly executor: ExecutorClient,
  ) {}

  async ask(actor: Actor, operation: 'calls.request' | 'calls.get', request: unknown): Promise<CallView> {
    // A management key decides approvals, so it must not call tools too.
    if (!actor.userId)
      throw forbidden('This needs a person who is signed in. With a key, call /v1/calls on the edge.');
    if (isReadOnly(actor)) throw forbidden('An auditor calls no tools.');
    const keyHash = await this.keyHashOf(actor);
    const body = JSON.stringify(request);
    const reply = await this.executor.stream('executor.platform', { keyHash, operation, body });
    return parseJson(reply!.json.toString()) as CallView;
  }

  private async keyHashOf(actor: Actor): Promise<string> {
    const own = { workspace: actor.workspace, memberId: actor.memberId!, kind: 'console' } as const;
    const known = await this.database.inWorkspace(own.workspace, (manager) =>
      manager.findOneBy(KeyEntity, own),
    );
    if (known) return known.hash;
    return this.changes.write(actor, async (manager) => {
      const unbound = {
        agentId: null,
        agentIds: [],
        groupIds: [],
        canDecide: false,
        allowTools: false,
        expiresAt: null,
        revokedAt: null,
      };
      const key =
        (await manager.findOneBy(KeyEntity, own)) ??
        manager.create(KeyEntity, {
          ...own,
          ...unbound,
          id: randomUUID(),
          name: 'Console',
          prefix: '',
          hash: hashKey(generateKey('console')),
        });
      await manager.save(key);
      return {
        value: key.hash,
        change: { keys: [keyState(key)] },
        action: 'key.issued',
        subject: `console key of ${actor.name}`,
        details: { id: key.id, kind: key.kind },
      };
    });
  }
}
