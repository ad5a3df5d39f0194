import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { OwnCredentialInput, OwnCredentialView } from '#admin/own-credential.schema';
import { takesOwnCredential } from '#auth/auth-modes';
import { ToolgateError } from '#contracts/errors';
import type { GrantRef } from '#contracts/grants';
import { originOf, ownCredentialSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { within } from '#infrastructure/timing';
import type { Actor } from '../access/actor.js';
import { type AuditEntry, ChangeLog } from '../changes/change-log.js';
import { Cascade } from '../endings/cascade.js';
import { SecretService } from '../secrets/secret.service.js';
import { replaceSecrets } from '../secrets/unused-secrets.js';
import { findConnection, refuseStopped } from '../tables/connection-queries.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { OwnCredentialEntity, ownVersionOf } from '../tables/own-credential.entity.js';
import { FIRST_DISCOVERY_MS, type Found, GrantFinder } from './grant-finder.js';
import { formOf, secretsOf } from './own-secrets.js';

/** The token that a person enters for themselves. No route names a person, so nobody can enter one for another. */
@Injectable()
export class OwnCredentialService {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly secrets: SecretService,
    private readonly finder: GrantFinder,
    private readonly rpc: RpcClient,
  ) {}

  async view(actor: Actor, label: string): Promise<OwnCredentialView> {
    return this.viewOf(await this.find(actor, label, { ifConnected: true }));
  }

  async enter(actor: Actor, label: string, input: OwnCredentialInput): Promise<OwnCredentialView> {
    const found = await this.find(actor, label);
    const { connection, ref } = found;
    const { workspace } = actor;
    refuseStopped(connection);
    const secrets = await this.database.inWorkspace(workspace, (manager) =>
      secretsOf(manager, connection, input),
    );
    const secretIds: Record<string, string> = {};
    try {
      for (const [name, secret] of Object.entries(secrets))
        secretIds[name] = await this.secrets.stage(workspace, secret, {
          isHosted: Boolean(connection.program),
        });
      await this.save(actor, found, secretIds, input.version);
    } catch (error) {
      await this.secrets.destroyIfUnused(Object.values(secretIds));
      throw error;
    }
    await this.rpc.succeeds('executor.noteOwnCredential', ref);
    if (connection.kind === 'server' && connection.enabled)
      await within(FIRST_DISCOVERY_MS, this.discover(ref));
    return this.viewOf(found);
  }

  async remove(actor: Actor, label: string): Promise<void> {
    const { connection, ref } = await this.find(actor, label, { ifConnected: true });
    const secretIds = await this.changes.write<string[]>(actor, async (manager) => {
      const cascade = new Cascade(manager);
      const value = await cascade.endOwnCredentials({ connectionId: connection.id, memberId: ref.owner });
      if (value.length === 0) return { unchanged: value };
      return cascade.addTo({ value, change: {}, ...entryOf(connection, 'removed') });
    });
    if (secretIds.length === 0) return;
    await this.secrets.destroyIfUnused(secretIds);
    await this.rpc.succeeds('executor.noteOwnCredential', ref);
  }

  private save(
    actor: Actor,
    { connection, ref }: Found,
    secretIds: Record<string, string>,
    seenVersion?: string,
  ): Promise<void> {
    const { workspace } = actor;
    const whose = { connectionId: connection.id, memberId: ref.owner };
    const isHosted = Boolean(connection.program);
    return this.changes.write(actor, async (manager) => {
      const version = ownVersionOf(await findConnection(manager, actor, connection.id));
      if (version !== ownVersionOf(connection) || version !== (seenVersion ?? version))
        throw new ToolgateError(
          'conflict',
          `"${connection.label}" was changed meanwhile, so nothing was stored. See where your token would go now, and enter it again.`,
        );
      const cascade = new Cascade(manager);
      const replaced = (await cascade.endOwnCredentials(whose)).length > 0;
      await replaceSecrets(manager, workspace, [], Object.values(secretIds), { isHosted });
      const own = {
        ...{ id: randomUUID(), workspace, ...whose, origin: originOf(connection), version },
        ...{ secretIds, isHosted, enteredAt: new Date().toISOString() },
      };
      await manager.insert(OwnCredentialEntity, own);
      return cascade.addTo({
        value: undefined,
        change: { ownCredentials: [ownCredentialSchema.parse(own)] },
        ...entryOf(connection, 'entered', { replaced }),
      });
    });
  }

  /** The tools are then there when the person is back in their client, and a mistyped token shows at once. */
  private async discover(ref: GrantRef): Promise<void> {
    await this.rpc.call('discovery.discover', ref).catch(async ({ connect, message }: ToolgateError) => {
      if (connect) await this.rpc.succeeds('executor.noteOwnCredential', { ...ref, refusal: message });
    });
  }

  private async viewOf({ connection, ref }: Found): Promise<OwnCredentialView> {
    const [own, grant] = await Promise.all([
      this.database.inWorkspace(ref.workspace, (manager) =>
        manager.findOneBy(OwnCredentialEntity, { connectionId: connection.id, memberId: ref.owner }),
      ),
      // Only a refusal is unknown while no executor answers.
      this.rpc.call('executor.viewGrant', ref).catch(() => undefined),
    ]);
    const ifEntered = grant?.status === 'needs_reconnect' ? grant.status : 'connected';
    return {
      hasCredential: own !== null,
      status: own ? ifEntered : 'not_connected',
      enteredAt: own?.enteredAt ?? null,
      ...formOf(connection),
      version: ownVersionOf(connection),
    };
  }

  private async find(actor: Actor, label: string, options?: { ifConnected: boolean }): Promise<Found> {
    const found = await this.finder.find(actor, label, {}, options);
    if (takesOwnCredential(found.connection)) return found;
    throw new ToolgateError(
      'conflict',
      `"${label}" takes no token of your own. That needs the grant per_person on a bearer token, headers, an API key or a hosted server's secret.`,
    );
  }
}

function entryOf({ kind, label }: ConnectionEntity, verb: string, details = {}): AuditEntry {
  return { action: `${kind}.credential_${verb}`, subject: label, details };
}
