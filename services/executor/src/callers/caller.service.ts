import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { isAccessToken } from '#contracts/access-tokens';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { type Failure, ToolgateError } from '#contracts/errors';
import { hashKey, holdsOperatorsKey } from '#contracts/keys';
import type { CallerAuth, KeyFacts, McpClient } from '#contracts/rpc/call-messages';
import { hasLapsed, type Key } from '#contracts/state';
import { holdsTokenOf } from '#contracts/workload-tokens';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { KeyUses } from '#infrastructure/key-uses';
import { asToolgateError } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { StateIndex } from '#infrastructure/state/state-index';
import { Caller, type CallerIds, invalidKey, outsideBinding } from './caller.js';
import { RateLimiter } from './rate-limiter.js';

/** Says who calls, and whether they may now. Whatever is refused here is counted in the audit log. */
@Injectable()
export class CallerService implements OnModuleDestroy {
  private readonly uses = new KeyUses((uses) => this.rpc.call('registry.keysUsed', { uses }));

  constructor(
    private readonly state: StateFollower,
    private readonly audit: AuditTrail,
    private readonly rateLimiter: RateLimiter,
    private readonly rpc: RpcClient,
  ) {}

  onModuleDestroy(): Promise<void> {
    return this.uses.stop();
  }

  async identify(auth: CallerAuth, client?: McpClient): Promise<Caller> {
    const key = await this.validKey(auth.keyHash);
    return this.counting(key.hash, () => {
      const { index } = this.state;
      const caller = Caller.of(index, idsOf(index, key, auth), checkedToken(index, key, auth.userToken));
      const session = client?.session;
      if (session && session.callerId !== caller.id)
        throw new ToolgateError('unknown_session', 'There is no such session. Initialize a new one.');
      return caller;
    });
  }

  /** Also counts the request against the key's rate limit. */
  async identifyAndAdmit(auth: CallerAuth, client?: McpClient): Promise<Caller> {
    const caller = await this.identify(auth, client);
    this.admit(caller);
    return caller;
  }

  async validKey(keyHash: string): Promise<Key> {
    try {
      const key = (await this.state.current()).keyByHash(keyHash);
      if (!key || hasLapsed(key)) throw invalidKey();
      this.uses.note(key.id);
      return key;
    } catch (error) {
      this.countRefusal(keyHash, (error as ToolgateError).code);
      throw error;
    }
  }

  /** All that can be said before a request's body is read, which can name a platform's agent and person. */
  async checkKey(keyHash: string): Promise<KeyFacts | Failure> {
    try {
      const { workspace, kind } = await this.validKey(keyHash);
      if (kind !== 'platform') await this.identify({ keyHash });
      return { workspace, isPlatform: kind === 'platform' };
    } catch (error) {
      return asToolgateError(error).toJSON();
    }
  }

  admit(caller: Pick<Caller, 'key' | 'agent'>): void {
    this.counting(caller.key.hash, () => this.rateLimiter.admitKey(caller));
  }

  /** A revoked or expired key still shows whose it was. */
  countRefusal(keyHash: string, code: string): void {
    const { index } = this.state;
    const key = index.keyByHash(keyHash);
    const [agent, member] = [index.agents.get(key?.agentId), index.members.get(key?.memberId)];
    this.audit.count({
      workspace: key?.workspace ?? INSTANCE_CHAIN,
      code,
      keyId: key?.id,
      agentId: agent?.id,
      agent: agent?.name,
      person: member?.email,
      subject: key?.workload?.subject,
    });
  }

  private counting<Value>(keyHash: string, check: () => Value): Value {
    try {
      return check();
    } catch (error) {
      this.countRefusal(keyHash, (error as ToolgateError).code);
      throw error;
    }
  }
}

function idsOf({ agents, members }: StateIndex, key: Key, { agent, person }: CallerAuth): CallerIds {
  if (key.kind !== 'platform') {
    if (agent !== undefined || person !== undefined)
      throw new ToolgateError('not_bound', 'Only a platform key can name an agent or a person.');
    return { keyId: key.id, agentId: key.agentId, memberId: key.memberId };
  }
  const member = members.group(key.workspace).get(person?.toLowerCase() ?? '') ?? members.get(person);
  if (person !== undefined && !member) throw outsideBinding();
  return { keyId: key.id, agentId: agents.group(key.workspace).get(agent ?? '')?.id, memberId: member?.id };
}

function checkedToken(state: StateIndex, { workload }: Key, given?: string): string | undefined {
  const token = given?.trim().replace(/^Bearer +/i, '') || undefined;
  if (
    token &&
    (!/^[\x21-\x7e]{1,16384}$/.test(token) ||
      token.startsWith('tg_admin_') ||
      holdsOperatorsKey(token) ||
      isAccessToken(token) ||
      (workload && holdsTokenOf(token, workload)) ||
      state.keyByHash(hashKey(token)))
  ) {
    throw new ToolgateError(
      'not_bound',
      "The person's token must be printable ASCII without spaces, and must not be a Toolgate key or access token.",
    );
  }
  return token;
}
