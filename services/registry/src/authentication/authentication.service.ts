import { Injectable } from '@nestjs/common';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { type ErrorCode, ToolgateError } from '#contracts/errors';
import { bearerKeyHash, hashKey } from '#contracts/keys';
import { hasLapsed } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { Settings, SettingsError } from '#infrastructure/settings';
import { workOrigin } from '#infrastructure/work-origin';
import { type Actor, secondFactorNotice, suspensionNotice } from '../access/actor.js';
import type { AdminRequest, Sender } from '../http/admin-request.js';
import { SESSION_COOKIE } from '../sessions/session-cookie.js';
import { operatorKeyTitle } from '../tables/key-views.js';
import { KeyEntity, keyState } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { findSignedIn, needsSecondFactor } from '../tables/session-queries.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import { KeyUseService } from './key-use.service.js';

/** Finds out who sends a request: the operator, a management key, or a person who is signed in. */
@Injectable()
export class AuthenticationService {
  private readonly adminKeyHash: string;

  constructor(
    settings: Settings,
    private readonly database: Database,
    private readonly keyUse: KeyUseService,
  ) {
    if (!settings.TOOLGATE_BOOTSTRAP_KEY) throw new SettingsError('TOOLGATE_BOOTSTRAP_KEY: is not set');
    this.adminKeyHash = hashKey(settings.TOOLGATE_BOOTSTRAP_KEY);
  }

  async actorOf({
    headers,
    cookies,
    params: { workspace },
  }: Pick<AdminRequest, 'headers' | 'cookies' | 'params'>): Promise<Actor> {
    const keyHash = bearerKeyHash(headers.authorization);
    // Hashes are compared, so the time that the comparison takes says nothing about the key.
    if (keyHash === this.adminKeyHash) return this.asOperator({ name: 'admin-key' }, workspace);
    const token = cookies[SESSION_COOKIE];
    const actor = await workOrigin.run({ caller: keyHash ?? token }, () =>
      headers.authorization ? this.asKey(keyHash, workspace) : this.asPerson(token, workspace),
    );
    if (actor) return actor;
    throw new ToolgateError(
      'unauthenticated',
      'Sign in, or send the admin key or a management key as "Authorization: Bearer KEY".',
    );
  }

  private async asOperator(
    key: Pick<Actor, 'name' | 'keyId' | 'expiresAt'>,
    workspace?: string,
  ): Promise<Actor> {
    const exists =
      !workspace ||
      (await this.database.inWorkspace(workspace, (manager) =>
        manager.existsBy(WorkspaceEntity, { id: workspace }),
      ));
    if (!exists) throw new NoSuchWorkspace(workspace, { workspace: INSTANCE_CHAIN, name: key.name });
    return { ...key, workspace: workspace ?? INSTANCE_CHAIN, role: 'admin', isOperator: true };
  }

  private async asKey(hash: string | undefined, workspace?: string): Promise<Actor | undefined> {
    const actor = await this.actorOfKey(hash);
    if (actor?.workspace === INSTANCE_CHAIN) return this.asOperator(actor, workspace);
    if (actor && workspace && workspace !== actor.workspace) throw new NoSuchWorkspace(workspace, actor);
    return actor;
  }

  private actorOfKey(hash: string | undefined): Promise<Actor | undefined> {
    return this.database.acrossWorkspaces(async (manager) => {
      const key = hash && (await manager.findOneBy(KeyEntity, { hash, kind: 'management' }));
      if (!key || hasLapsed(keyState(key))) return undefined;
      this.keyUse.uses.note(key.id);
      const bounds = { workspace: key.workspace, keyId: key.id, expiresAt: key.expiresAt };
      if (key.workspace === INSTANCE_CHAIN) return { ...bounds, name: operatorKeyTitle(key), role: 'admin' };
      if (!key.memberId) return { ...bounds, name: `key ${key.prefix}`, role: 'admin' };
      const { id, email, role, suspended, heldSince } = await manager.findOneByOrFail(MemberEntity, {
        id: key.memberId,
      });
      if (suspended) throw new ToolgateError('unauthenticated', suspensionNotice(key.workspace));
      return { ...bounds, name: email, role, memberId: id, heldSince: heldSince?.toISOString() };
    });
  }

  private async asPerson(token: string | undefined, workspace?: string): Promise<Actor | undefined> {
    const user =
      token && (await this.database.acrossWorkspaces((manager) => findSignedIn(manager, hashKey(token))));
    if (!user) return undefined;
    const person = { name: user.email, userId: user.id, sessionHash: user.sessionHash };
    if (!workspace) return { ...person, workspace: INSTANCE_CHAIN, role: 'member' };
    const { member, isBarred } = await this.database.inWorkspace(workspace, async (manager) => {
      const member = await manager.findOneBy(MemberEntity, { workspace, userId: user.id });
      return { member, isBarred: member && (await needsSecondFactor(manager, user.sessionHash, member)) };
    });
    const sender = { ...person, workspace: INSTANCE_CHAIN };
    if (!member) throw new NoSuchWorkspace(workspace, sender);
    if (member.suspended) throw new NoSuchWorkspace(workspace, sender, suspensionNotice(workspace));
    // A member's rights are withheld too: a manager's own keys, clients and Slack link would carry their role.
    if (isBarred)
      throw new SenderRefused('forbidden', secondFactorNotice(workspace), { ...person, workspace });
    return {
      ...person,
      workspace,
      role: member.role,
      memberId: member.id,
      heldSince: member.heldSince?.toISOString(),
    };
  }
}

/** A refusal of somebody who is known, so that the audit log can name them. */
export class SenderRefused extends ToolgateError {
  constructor(
    code: ErrorCode,
    message: string,
    readonly sender: Sender,
  ) {
    super(code, message);
  }
}

/**
 * This is also the answer for somebody else's workspace. The refusal goes to the sender's own audit log, so that the
 * other workspace does not learn who asked.
 */
class NoSuchWorkspace extends SenderRefused {
  constructor(
    workspace: string,
    sender: Sender,
    message = `There is no workspace "${workspace}" that you belong to.`,
  ) {
    super('not_found', message, sender);
  }
}
