import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { ErasedPayloads, Payload } from '#admin/payload.schema';
import { changeRecord } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { PAYLOADS_ERASED } from '#contracts/payloads';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, ownMemberId } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { findMember } from '../tables/member.entity.js';
import { AuditSearchService } from './audit-search.service.js';

/** Reading and erasing the arguments and results that lie beside the chain. Both leave a record. */
@Injectable()
export class PayloadService {
  constructor(
    private readonly rpc: RpcClient,
    private readonly trail: AuditTrail,
    private readonly changes: ChangeLog,
    private readonly log: AuditSearchService,
  ) {}

  async read(actor: Actor, id: string): Promise<Payload> {
    const { workspace } = actor;
    const { item, result, isErased } = await this.rpc.call('audit.readPayload', { workspace, id });
    const { agent, person, connection, tool, resultDigest, status } = item;
    const isPrivate = (await this.log.privateAmong(actor, [item])).length > 0;
    const hasExpired = resultDigest !== undefined && !result && item.arguments === undefined;
    const withheld = isPrivate ? 'personal' : isErased ? 'erased' : hasExpired ? 'expired' : null;
    const payload: Payload = {
      ...{ id: item.id, arguments: null, result: null, resultDigest, status, withheld },
      ...(!withheld && { arguments: item.arguments ?? null, ...result }),
    };

    const shown = (['arguments', 'result'] as const).filter((part) => payload[part] !== null);
    const details = { id: item.id, agent, person, connection, tool, shown };
    await this.trail.recordDurably(
      changeRecord({ workspace, actor: actor.name, action: 'payload.read', subject: item.id, details }),
    );
    return payload;
  }

  /** An address need not be a member's any longer. */
  async erase(actor: Actor, given: string): Promise<ErasedPayloads> {
    const { workspace } = actor;
    const named = given === 'me' ? ownMemberId(actor) : given;
    const erasure = await this.changes.write(actor, async (manager) => {
      const isId = z.uuid().safeParse(named).success;
      const person = isId ? (await findMember(manager, workspace, named)).email : named;
      const until = new Date().toISOString();
      return {
        value: { person, until },
        change: {},
        action: PAYLOADS_ERASED,
        subject: person,
        details: { until },
      };
    });
    const counts = await this.rpc.call('audit.erasePayloads', { workspace, ...erasure }).catch(() => {
      const message =
        'The erasure is recorded, and not finished yet. It goes on by itself; ask again to be sure.';
      throw new ToolgateError('unavailable', message, { ran: 'unknown' });
    });
    return { ...erasure, ...counts };
  }
}
