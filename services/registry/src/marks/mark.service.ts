import { Injectable } from '@nestjs/common';
import type { ClearedMarks, ClearMarks, MarkQuery } from '#admin/mark.schema';
import { ToolgateError } from '#contracts/errors';
import type { MarkedCaller } from '#contracts/marks';
import type { Page } from '#contracts/page';
import type { Input } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, forbidden, oversees, ownMemberId, viewerOf } from '../access/actor.js';
import { agentNames } from '../tables/agent.entity.js';
import { findMember } from '../tables/member.entity.js';

/** Marks live with the executors. This settles whose marks a request is about. */
@Injectable()
export class MarkService {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
  ) {}

  async list(actor: Actor, { cursor, limit, ...whose }: MarkQuery): Promise<Page<MarkedCaller>> {
    return this.rpc.call('executor.listMarks', { ...(await this.callersOf(actor, whose)), cursor, limit });
  }

  async clear(actor: Actor, whose: ClearMarks): Promise<ClearedMarks> {
    const callers = await this.callersOf(actor, whose);
    if (!callers.agentId && !callers.memberId)
      throw new ToolgateError('invalid_request', 'Give an agent, a person, or both.');
    return this.rpc.call('executor.clearMarks', callers);
  }

  private callersOf(actor: Actor, { agent, person }: ClearMarks): Promise<Input<'executor.clearMarks'>> {
    const { workspace } = actor;
    const isOwn = person === 'me' || !oversees(actor);
    if (
      isOwn &&
      person !== undefined &&
      !['me', actor.name, actor.memberId].includes(person?.toLowerCase() ?? '')
    )
      throw forbidden('Members see and clear only their own marks.');
    return this.database.inWorkspace(workspace, async (manager) => ({
      workspace,
      viewer: viewerOf(actor),
      agentId: typeof agent === 'string' ? (await agentNames.find(manager, workspace, agent)).id : agent,
      memberId: isOwn
        ? ownMemberId(actor)
        : typeof person === 'string'
          ? (await findMember(manager, workspace, person)).id
          : person,
    }));
  }
}
