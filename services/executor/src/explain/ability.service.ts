import { Injectable } from '@nestjs/common';
import type { Ability } from '#contracts/decisions';
import { Pace } from '#contracts/large-json/pace';
import type { Input, Output } from '#contracts/rpc/operations';
import type { Connection } from '#contracts/state';
import { StateFollower } from '#infrastructure/state/state-follower';
import { judge, standsOut } from '#policy/decide';
import { type Principal, reaches, riskOf } from '#policy/reach';
import { type NamedTarget, OPERATION, operationTarget } from '#policy/target';
import { Backends } from '../backends/backends.js';
import { groupsOf, situationOf } from '../callers/caller.js';

/** Says what an agent or a person can do: every tool and scope within its reach, and each operation that is set apart. */
@Injectable()
export class AbilityService {
  constructor(
    private readonly state: StateFollower,
    private readonly backends: Backends,
  ) {}

  async list({
    workspace,
    agentId,
    memberId,
    connectionId,
  }: Input<'executor.listAbilities'>): Promise<Output<'executor.listAbilities'>> {
    const index = await this.state.current(workspace);
    const stored = index.members.get(memberId);
    const member = stored && connectionId ? { ...stored, switches: { [connectionId]: true } } : stored;
    const key = { kind: member ? 'personal' : 'agent', allowTools: false } as const;
    const principal: Principal = {
      workspace,
      key,
      agent: index.agents.get(agentId),
      member,
      groups: groupsOf(index, member),
    };
    const candidates = connectionId
      ? [index.connections.get(connectionId) ?? []].flat()
      : [...index.connections.group(workspace).values()];
    const connections = candidates
      .filter((connection) => reaches(principal, connection))
      .sort(
        (one, other) =>
          Number(one.kind === 'built-in') - Number(other.kind === 'built-in') ||
          one.label.localeCompare(other.label),
      );

    const pace = new Pace();
    const abilities = connections.map(async (connection) =>
      pace.map(await this.targetsOf(connection, principal), ({ target, changeId }): Ability[] => {
        const situation = situationOf(index, principal, connection, {
          target,
          isChanged: changeId !== undefined,
          isListing: true,
        });
        const operation = operationTarget(target);
        if (operation && !standsOut(situation, operation)) return [];
        const { strictest, mildest } = judge(situation);
        if (strictest.decidedBy === 'reach') return [];
        const { effect, decidedBy, ruleId } = strictest;
        const about: Pick<Ability, 'connection' | 'kind' | 'name' | 'risk'> = {
          connection: connection.label,
          kind: operation ? 'operation' : (target.kind as Ability['kind']),
          name: operation?.slice(OPERATION.length) ?? target.name,
          risk: riskOf(connection, target),
        };
        return [{ ...about, effect, decidedBy, ruleId, mildestEffect: mildest.effect }];
      }),
    );
    return { items: (await Promise.all(abilities)).flat(2), nextCursor: null };
  }

  private async targetsOf(
    connection: Connection,
    principal: Principal,
  ): Promise<{ target: NamedTarget; changeId?: string }[]> {
    const { targets, catalogues } = this.backends.of(connection);
    return targets.all(connection, await catalogues.ifAvailable(connection, principal));
  }
}
