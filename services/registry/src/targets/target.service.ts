import { Injectable } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';
import type { NewRule } from '#admin/rule.schema';
import { isPerPerson } from '#auth/auth-modes';
import { SHARED } from '#contracts/catalogue';
import type { Rule } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { EndpointMap } from '#policy/http/endpoint-map';
import { checkClassed, checkListed, checkOwnName, isForcedClass, isListable } from '#policy/listed-targets';
import { reaches } from '#policy/reach';
import { operationTarget, ruleTarget, targetOf } from '#policy/target';
import { EVERY_CONNECTION, isBareRiskClass, readTarget } from '#policy/written-target';
import { type Actor, oversees } from '../access/actor.js';
import { findConnection } from '../tables/connection-queries.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { GroupEntity } from '../tables/group.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findProvider } from '../tables/provider.entity.js';
import { type Listed, TargetCatalogue } from './target-catalogue.js';

type Aimed = Pick<NewRule, 'connection' | 'target' | 'force'>;

/**
 * Compares the targets of rules, quotas and risk classes with what their connections have. A member learns nothing of a server that is not
 * available to them: their rules on it are neither refused nor flagged. It asks discovery, so call it outside a transaction.
 */
@Injectable()
export class TargetService {
  constructor(
    private readonly database: Database,
    private readonly catalogue: TargetCatalogue,
  ) {}

  /** Refuses a tool or prompt that the server lacks. Resolves, for each rule, to whether it matches nothing all the same. */
  async check(actor: Actor, rules: Aimed[]): Promise<boolean[]> {
    const unmatched = new Set<Aimed>();
    for (const [name, some] of Map.groupBy(rules, ({ connection }) => connection)) {
      if (name === EVERY_CONNECTION) continue;
      const [server] = await this.database.inWorkspace(actor.workspace, async (manager) =>
        knownTo(
          manager,
          actor,
          [await findConnection(manager, actor, name)].filter(({ kind }) => kind === 'server'),
        ),
      );
      if (!server) continue;
      const stored = some.map(({ target }) => readTarget(target, { label: server.label }));
      if (!stored.some(isListable) && !some.some(({ target }) => isBareRiskClass(target))) continue;
      const listed = await this.catalogue.of(server, ownerFor(actor, server));
      some.forEach((rule, at) => {
        checkOwnName(server, stored[at]!, listed);
        if (listed)
          checkListed({ ...rule, connection: server.label }, stored[at]!, listed, (target) =>
            mayBeNamed(actor, server, target),
          );
        if (isListable(stored[at]!) && lacks(listed, stored[at]!)) unmatched.add(rule);
      });
    }
    return rules.map((rule) => unmatched.has(rule));
  }

  /** Refuses a risk class for a tool that the server lacks, since rules for that class would miss the tool that was meant. */
  async checkClassed(server: ConnectionEntity, names: string[]): Promise<void> {
    const doubtful = names.filter((name) => !isForcedClass(name));
    const listed = doubtful.length > 0 || server.toolShapes ? await this.catalogue.of(server) : undefined;
    for (const name of server.toolShapes ? names : [])
      checkOwnName(server, `tool:${name.replace(/^tool:\s*/i, '')}`, listed);
    if (listed) for (const name of doubtful) checkClassed(server.label, name, listed);
  }

  /** The ids of those rules that name a tool, prompt, scope or operation which their connection does not have. */
  async unmatched(actor: Actor, rules: Pick<Rule, 'id' | 'connectionId' | 'target'>[]): Promise<Set<string>> {
    const { workspace } = actor;
    const named = rules.filter(
      ({ connectionId, target }) =>
        connectionId && (isListable(target) || /^(scope|operation):/.test(target)),
    );
    if (named.length === 0) return new Set();
    const { connections, scopes } = await this.database.inWorkspace(workspace, async (manager) => {
      const id = Any(named.map(({ connectionId }) => connectionId!));
      const connections = await knownTo(manager, actor, await manager.findBy(ConnectionEntity, { id }));
      return { connections, scopes: await scopesOf(manager, workspace, connections) };
    });
    const servers = connections.filter(({ kind }) => kind === 'server');
    const common = servers.filter((server) => ownerFor(actor, server) === SHARED);
    const own = servers
      .filter((server) => !common.includes(server))
      .map(async (server) => [server.id, await this.catalogue.of(server, actor.memberId)] as const);
    const listed = new Map([...scopes, ...(await this.catalogue.ofAll(common)), ...(await Promise.all(own))]);
    return new Set(
      named
        .filter(({ connectionId, target }) => lacks(listed.get(connectionId!), target))
        .map(({ id }) => id),
    );
  }
}

/** Where each person has a catalogue, only managers learn the names in other people's. */
function ownerFor(actor: Actor, server: ConnectionEntity): string {
  return isPerPerson(server) && !oversees(actor) ? actor.memberId! : SHARED;
}

function lacks(listed: Listed, target: string): boolean {
  return listed !== undefined && !listed?.has(target);
}

/** Keeps the connections that the actor manages or could switch on. */
export async function knownTo(
  manager: EntityManager,
  actor: Actor,
  connections: ConnectionEntity[],
): Promise<ConnectionEntity[]> {
  if (oversees(actor)) return connections;
  const member = await manager.findOneByOrFail(MemberEntity, { id: actor.memberId! });
  const groups = await manager.findBy(GroupEntity, { id: Any(member.groupIds) });
  const principal = {
    workspace: actor.workspace,
    key: { kind: 'personal', allowTools: false } as const,
    groups,
  };
  return connections.filter(
    (connection) =>
      connection.ownerId === member.id ||
      reaches({ ...principal, member: { ...member, switches: { [connection.id]: true } } }, connection),
  );
}

function mayBeNamed(actor: Actor, { ownerId, allowedTools }: ConnectionEntity, target: string): boolean {
  const { kind, name } = targetOf(target);
  return oversees(actor) || ownerId !== null || kind !== 'tool' || (allowedTools?.includes(name) ?? true);
}

/** The scopes and operations of each account among the connections, by its id. */
async function scopesOf(
  manager: EntityManager,
  workspace: string,
  connections: ConnectionEntity[],
): Promise<Map<string, Listed>> {
  const scopes = new Map<string, Listed>();
  const allAccounts = connections.filter(({ kind }) => kind === 'account');
  for (const [providerId, accounts] of Map.groupBy(allAccounts, (account) => account.providerId!)) {
    const { everything, operations } = EndpointMap.of(await findProvider(manager, workspace, providerId));
    const targets = new Set([
      ...everything.map(ruleTarget),
      ...operations.map((each) => operationTarget(each)!),
    ]);
    for (const { id } of accounts) scopes.set(id, targets);
  }
  return scopes;
}
