import { Injectable } from '@nestjs/common';
import type { Callable, Explain } from '#admin/rule.schema';
import type { Ability, Explanation } from '#contracts/decisions';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { type Actor, forbidden, oversees, ownMemberId } from '../access/actor.js';
import { agentNames } from '../tables/agent.entity.js';
import { findConnection, noSuchConnection } from '../tables/connection-queries.js';
import { endedBy } from '../tables/expiry.entity.js';
import { findMember } from '../tables/member.entity.js';
import { knownTo } from '../targets/target.service.js';
import { namedTargetReader } from '../targets/written-targets.js';

/** Questions about policy that change nothing. An executor answers them, with the function that decides calls. */
@Injectable()
export class PolicyService {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcClient,
  ) {}

  /** `exactArguments` is the JSON text of `input.arguments`, with every digit. */
  async explain(
    actor: Actor,
    { connection: label, target, agent, person, keyKind, at, seen }: Explain,
    exactArguments?: string,
  ): Promise<Explanation> {
    const { workspace } = actor;
    if (person && !oversees(actor))
      throw forbidden('Members can ask only about themselves: leave out "person".');
    const question = await this.database.inWorkspace(workspace, async (manager) => {
      const connection = await findConnection(manager, actor, label);
      const named = person ? (await findMember(manager, workspace, person)).id : undefined;
      const memberId = named ?? (agent && oversees(actor) ? undefined : actor.memberId);
      const { id: agentId, kind } = agent ? await agentNames.find(manager, workspace, agent) : {};
      if (kind === 'bound' && !oversees(actor))
        throw forbidden("A bound agent's policy is for admins and power users.");
      if (!agentId && !memberId)
        throw new ToolgateError('invalid_request', 'Give an agent, a person, or both.');
      const isRequest = connection.kind === 'account' && /^[A-Z]+ \//.test(target);
      // A URI is judged as it would be sent, not as a rule would store it.
      const uri = connection.kind === 'server' && /^resource:\s*(.+)$/is.exec(target)?.[1];
      const stored = isRequest
        ? target
        : uri
          ? `resource:${uri}`
          : (await namedTargetReader(manager, connection))(target);
      const asked = { connectionId: connection.id, target: stored, agentId, memberId };
      if (!at) return asked;
      const groupIds = memberId ? (await findMember(manager, workspace, memberId)).groupIds : [];
      const subjectIds = [agentId ?? [], memberId ?? [], groupIds].flat();
      return { ...asked, ended: await endedBy(manager, subjectIds, at) };
    });
    return this.rpc.call('executor.explain', {
      workspace,
      ...question,
      keyKind,
      at,
      seen,
      arguments: exactArguments,
    });
  }

  /** A base or portable agent acts for a person: the one who asks, unless another is named. */
  async abilities(actor: Actor, name: string, person?: string): Promise<Page<Ability>> {
    const { workspace } = actor;
    const question = await this.database.inWorkspace(workspace, async (manager) => {
      const { id: agentId, kind } = await agentNames.find(manager, workspace, name);
      if (person) return { agentId, memberId: (await findMember(manager, workspace, person)).id };
      return { agentId, memberId: kind === 'bound' ? undefined : actor.memberId };
    });
    return this.rpc.call('executor.listAbilities', { workspace, ...question });
  }

  /** The tools or scopes of one connection that a person could call, for writing limits of their own. */
  async callable(actor: Actor, person: string, label: string, withEffects: boolean): Promise<Page<Callable>> {
    const { workspace } = actor;
    if (person !== 'me' && !actor.isOperator) throw forbidden('You can ask only about "me".');
    const question = await this.database.inWorkspace(workspace, async (manager) => {
      const member = await findMember(manager, workspace, person === 'me' ? ownMemberId(actor) : person);
      const viewer: Actor = { ...actor, memberId: member.id, role: member.role };
      const [connection] = await knownTo(manager, viewer, [await findConnection(manager, viewer, label)]);
      if (!connection) throw noSuchConnection(label);
      if (withEffects && !connection.ownerId)
        throw new ToolgateError(
          'invalid_request',
          'effects: they are listed only for a personal connection.',
        );
      return { memberId: member.id, connectionId: connection.id };
    });
    const { items } = await this.rpc.call('executor.listAbilities', { workspace, ...question });
    if (withEffects)
      return { items: items.map(({ connection, risk, ...decided }) => decided), nextCursor: null };
    // A tool that is always blocked is not listed to its caller either.
    const listed = items.filter(({ mildestEffect }) => mildestEffect !== 'block');
    return { items: listed.map(({ kind, name }) => ({ kind, name })), nextCursor: null };
  }
}
