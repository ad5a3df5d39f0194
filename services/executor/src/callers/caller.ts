import { ToolgateError } from '#contracts/errors';
import { BUILT_IN_LABEL } from '#contracts/names';
import type { Provider } from '#contracts/provider';
import { RIGHTS } from '#contracts/roles';
import {
  type Agent,
  type Connection,
  type ConnectionOf,
  type Group,
  hasLapsed,
  type Key,
  type Member,
  type Rule,
} from '#contracts/state';
import type { StateIndex } from '#infrastructure/state/state-index';
import { judge, type Judgement } from '#policy/decide';
import type { Decision } from '#policy/decision';
import type { Situation } from '#policy/matching';
import { whyPaused } from '#policy/pause';
import { givenConnectionIds, mayActThrough, type Principal, reaches } from '#policy/reach';

export interface CallerIds {
  keyId: string;
  agentId?: string | null;
  memberId?: string | null;
}

export type Question = Pick<
  Situation,
  'target' | 'args' | 'isChanged' | 'inspected' | 'isListing' | 'seen'
> & {
  now?: number;
};

export function groupsOf(state: StateIndex, member?: Member): Group[] {
  return member?.groupIds.flatMap((id) => state.groups.get(id) ?? []) ?? [];
}

export function situationOf(
  state: StateIndex,
  principal: Principal,
  connection: Connection,
  question: Question,
): Situation {
  const workspace = state.workspaces.get(principal.workspace)!;
  return {
    workspace,
    principal,
    connection,
    heldOperations: connection.kind === 'account' ? state.customProviderOf(connection)?.heldOperations : null,
    ...question,
    now: question.now ?? Date.now(),
    rulesFor: (target) => state.rulesFor(connection, target),
  };
}

/** Workspace, key, agent and person together. Upstream sessions, approvals and request state belong to a caller. */
export class Caller implements Principal {
  readonly groups: Group[];

  private constructor(
    private readonly state: StateIndex,
    readonly key: Key,
    readonly agent?: Agent,
    readonly member?: Member,
    /** The person's token that came with this request. */
    readonly userToken?: string,
  ) {
    this.groups = groupsOf(state, member);
  }

  /** Throws unless the key is valid now, and may act for this agent and person. */
  static of(state: StateIndex, ids: CallerIds, userToken?: string): Caller {
    const key = state.keyById(ids.keyId);
    if (key) state.requireUnderstood(key.workspace);
    const [agent, member] = [state.agents.get(ids.agentId), state.members.get(ids.memberId)];
    if (
      !key ||
      hasLapsed(key) ||
      key.kind === 'management' ||
      (key.agentId && !agent) ||
      (key.memberId && !member)
    )
      throw invalidKey();
    if (key.memberId && member!.suspended)
      throw new ToolgateError(
        'unauthenticated',
        "This key's person is suspended. Ask an admin of the workspace.",
      );
    if (key.memberId && !RIGHTS[member!.role].acts)
      throw new ToolgateError('unauthenticated', "This key's person is an auditor, and calls no tools.");
    if (key.kind === 'personal' && agent && !isOpenTo(agent, member!))
      throw new ToolgateError(
        'unauthenticated',
        `This key's person may no longer act through the agent "${agent.name}".`,
      );
    const caller = new Caller(state, key, agent, member, userToken);
    const isBound =
      agent &&
      (!member || (!member.suspended && RIGHTS[member.role].acts)) &&
      key.agentIds.includes(agent.id) &&
      (!ids.memberId || caller.groups.some(({ id }) => key.groupIds.includes(id)));
    if (key.kind === 'platform' && !isBound) throw outsideBinding();
    return caller;
  }

  static ifValid(state: StateIndex, ids: CallerIds, userToken?: string): Caller | undefined {
    try {
      return Caller.of(state, ids, userToken);
    } catch {
      return undefined;
    }
  }

  /** The caller of a stored call, which outlasts the overlap of its key's rotation. */
  static goingOn(state: StateIndex, ids: CallerIds, userToken?: string): Caller | undefined {
    const key = keyToGoOn(state, ids.keyId);
    return key && Caller.ifValid(state, { ...ids, keyId: key.id }, userToken);
  }

  get id(): string {
    const id = lineOf(this.key);
    return this.key.kind === 'platform' ? `${id}/${this.agent!.id}/${this.member?.id ?? ''}` : id;
  }

  get ids(): CallerIds {
    return { keyId: this.key.id, agentId: this.agent?.id, memberId: this.member?.id };
  }

  get memberId(): string | undefined {
    return this.member?.id;
  }

  /** A person keeps theirs when their client signs in again, and so gets a new key. */
  get home(): string {
    const { key, agent, member } = this;
    return [member?.id ?? lineOf(key), agent?.id].filter(Boolean).join('+');
  }

  get workspace(): string {
    return this.key.workspace;
  }

  /** Under the present state, however long ago the caller was identified. */
  get whyPaused(): string | undefined {
    const { workspaces, agents, members } = this.state;
    const [agent, member] = [agents.get(this.agent?.id), members.get(this.memberId)];
    return whyPaused(workspaces.get(this.workspace)!, { agent, member });
  }

  get keepsAllArguments(): boolean {
    return this.state.workspaces.get(this.workspace)!.auditArguments;
  }

  /** The same caller under the present state, for work that has waited. It holds no token unless given one. */
  refreshed(userToken?: string): Caller | undefined {
    return Caller.ifValid(this.state, this.ids, userToken);
  }

  /** The same caller under the newest key of its line, for what belongs to the caller and not to one request. */
  continued(): Caller | undefined {
    const newest = this.state.keyLineFrom(this.key.id).at(-1);
    return this.refreshed() ?? (newest && Caller.ifValid(this.state, { ...this.ids, keyId: newest.id }));
  }

  reaches(connection: Connection): boolean {
    return reaches(this, connection) && (this.own(connection.label)?.id ?? connection.id) === connection.id;
  }

  /** Within reach or not. */
  connection(label: string): Connection | undefined {
    return this.own(label) ?? this.state.connections.group(this.workspace).get(label);
  }

  /** A connection as it is now, which may be newer than the one given. */
  current({ id }: Connection): Connection | undefined {
    return this.state.connections.get(id);
  }

  providerOf(account: ConnectionOf<'account'>): Provider {
    return this.state.providerOf(account);
  }

  /** The connection of Toolgate's own tools. */
  get builtIn(): Connection {
    return this.connection(BUILT_IN_LABEL)!;
  }

  /** Servers and accounts in the order of their labels; only the one named, if `serverLabel` is given. */
  reachable(serverLabel?: string): Connection[] {
    return (serverLabel === undefined ? this.candidates() : [this.connection(serverLabel)])
      .filter(
        (connection): connection is Connection =>
          connection !== undefined && connection.kind !== 'built-in' && this.reaches(connection),
      )
      .sort((one, other) => (one.label < other.label ? -1 : 1));
  }

  /** Undefined if the connection no longer exists. */
  judge(connection: Connection, question: Question): Judgement | undefined {
    const situation = this.situation(connection, question);
    return situation && judge(situation);
  }

  /** Undefined if the connection no longer exists. */
  situation(connection: Connection, question: Question): Situation | undefined {
    const current = this.current(connection);
    return current && situationOf(this.state, this, current, question);
  }

  /** The rule that made a decision, unless it has been removed since. */
  ruleOf({ ruleId }: Pick<Decision, 'ruleId'>): Rule | undefined {
    return this.state.ruleById(ruleId);
  }

  /** It hides a shared connection that has since taken its label. A bound agent has no personal connections. */
  private own(label: string): Connection | undefined {
    if (!this.member || this.agent?.kind === 'bound') return undefined;
    return this.state.connections.group(this.member.id).get(label);
  }

  private candidates(): (Connection | undefined)[] {
    const { connections } = this.state;
    const given =
      givenConnectionIds(this)?.map((id) => connections.get(id)) ??
      connections.group(this.workspace).values();
    const personal = connections.group(this.member?.id ?? '').values();
    return [...new Set([...given, ...this.state.connectionsForEveryone(this.workspace), ...personal])];
  }
}

/** Stays the same when a key is rotated. */
export function lineOf({ id, firstId }: Key): string {
  return firstId ?? id;
}

/** The key under which a stored call goes on: its own, or after a rotation's overlap the one that took its place. */
export function keyToGoOn(state: StateIndex, keyId: string): Key | undefined {
  const line = state.keyLineFrom(keyId);
  return line.find((key) => key.revokedAt !== null || !hasLapsed(key)) ?? line.at(-1);
}

function isOpenTo(agent: Agent, member: Member): boolean {
  return agent.kind === 'portable' || (agent.kind === 'base' && mayActThrough(agent, member));
}

export function invalidKey(): ToolgateError {
  return new ToolgateError(
    'unauthenticated',
    'The key is unknown, revoked or expired, or is not one that calls tools.',
  );
}

/** Says the same whether or not they exist. */
export function outsideBinding(): ToolgateError {
  return new ToolgateError(
    'not_bound',
    'A platform key must name one of its agents, and can act only for people in its groups.',
  );
}
