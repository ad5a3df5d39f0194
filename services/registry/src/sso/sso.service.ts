import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type EntityManager, IsNull } from 'typeorm';
import type { Mapping, SignInMethods, SsoInput, SsoView } from '#admin/sso.schema';
import { ToolgateError } from '#contracts/errors';
import { inBackground } from '#infrastructure/log';
import { Database } from '#infrastructure/postgres/database';
import { oauthUrlOf, Settings } from '#infrastructure/settings';
import { Vault } from '#infrastructure/vault/vault';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { keepAdminsUnder } from '../people/last-admin.js';
import { groupNames } from '../tables/group.entity.js';
import { IdentityEntity } from '../tables/identity.entity.js';
import { findSso, isSameClient, secretPathOf, SsoEntity, type SsoSettings } from '../tables/sso.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import {
  type Client,
  failAsProvider,
  IdentityProviderClient,
  refuseAnyTenant,
} from './identity-provider-client.js';

/** The operator's settings for single sign-on. */
@Injectable()
export class SsoService {
  /** The browser must come back to the site that it left, where its cookies are. By default these are the same. */
  readonly redirectUris: { console: string; client: string };

  constructor(
    settings: Settings,
    private readonly database: Database,
    private readonly changes: ChangeLog,
    private readonly vault: Vault,
    private readonly provider: IdentityProviderClient,
  ) {
    this.redirectUris = {
      console: `${settings.TOOLGATE_ADMIN_URL}/oauth/sso/callback`,
      client: `${oauthUrlOf(settings)}/sso/callback`,
    };
  }

  find(): Promise<SsoEntity | null> {
    return this.database.acrossWorkspaces(findSso);
  }

  async require(): Promise<SsoEntity> {
    const sso = await this.find();
    if (!sso) throw new ToolgateError('not_found', 'Single sign-on is not set up.');
    return sso;
  }

  async methods(): Promise<SignInMethods> {
    const sso = await this.find();
    return { password: sso?.passwordSignIn ?? true, sso: sso && { name: sso.name } };
  }

  async get(): Promise<SsoView> {
    return this.toView(await this.require());
  }

  async set(actor: Actor, { clientSecret, ...input }: SsoInput, isForced: boolean): Promise<SsoView> {
    await this.database.acrossWorkspaces((manager) => checkMappings(manager, input.mappings));
    const secretId = clientSecret ? await this.storeSecret(input, clientSecret) : undefined;
    const saving = this.changes.writeAcross(actor, async (manager) => {
      const before = await findSso(manager);
      if (!secretId && !isSameClient(before, input)) throw secretNeeded();
      // A group may have been removed while the provider was asked.
      await checkMappings(manager, input.mappings);
      const sso = manager.create(SsoEntity, {
        ...input,
        singleton: true,
        secretId: secretId ?? before!.secretId,
      });
      if (!isForced) await keepAdminsUnder(manager, sso);
      await manager.save(sso);
      await recheckEverybody(manager, isSameClient(before, input));
      return {
        value: { before, sso },
        change: {},
        action: 'sso.configured',
        subject: input.issuer,
        details: input,
      };
    });
    const { before, sso } = await saving.catch((error: ToolgateError) => {
      // After any other error, the write may have been committed.
      if (secretId && ['conflict', 'invalid_request'].includes(error.code)) this.destroySecret({ secretId });
      throw error;
    });
    if (before && secretId) this.destroySecret(before);
    return this.toView(sso);
  }

  async remove(actor: Actor, isForced: boolean): Promise<void> {
    const sso = await this.require();
    await this.changes.writeAcross(actor, async (manager) => {
      if (!isForced) await keepAdminsUnder(manager, null);
      await manager.delete(SsoEntity, { singleton: true });
      await recheckEverybody(manager, false);
      return { value: undefined, change: {}, action: 'sso.removed', subject: sso.issuer };
    });
    this.destroySecret(sso);
  }

  /** Checks settings as `set` does, and saves nothing. */
  async clientFor({ clientSecret: given, ...input }: SsoInput): Promise<Client> {
    await this.database.acrossWorkspaces((manager) => checkMappings(manager, input.mappings));
    const saved = await this.find();
    if (!given && !isSameClient(saved, input)) throw secretNeeded();
    const clientSecret = given || (await this.provider.secretOf(saved!));
    await this.tryIssuer(input, clientSecret);
    return { ...input, clientSecret };
  }

  private async tryIssuer(client: SsoSettings, clientSecret: string): Promise<void> {
    const isNew = (await this.find())?.issuer !== client.issuer;
    await this.provider
      .discover(client, clientSecret)
      .then((found) => isNew && refuseAnyTenant(found.serverMetadata()))
      .catch(failAsProvider);
  }

  /** Tries the issuer first, so that a mistake in it cannot lock everybody out. */
  private async storeSecret(client: SsoSettings, clientSecret: string): Promise<string> {
    await this.tryIssuer(client, clientSecret);
    const secretId = randomUUID();
    await this.vault.create(secretPathOf({ secretId }), { clientSecret });
    return secretId;
  }

  private destroySecret(sso: Pick<SsoEntity, 'secretId'>): void {
    inBackground(
      "destroy the identity provider's unused client secret",
      this.vault.destroy(secretPathOf(sso)),
    );
  }

  private async toView({ singleton, secretId, ...shown }: SsoEntity): Promise<SsoView> {
    const withoutRefreshToken = await this.database.acrossWorkspaces((manager) =>
      manager.countBy(IdentityEntity, { lapsed: false, sealedToken: IsNull() }),
    );
    return { ...shown, withoutRefreshToken, redirectUris: [...new Set(Object.values(this.redirectUris))] };
  }
}

function secretNeeded(): ToolgateError {
  return new ToolgateError('credential_required', 'clientSecret: is needed for a new issuer or client id.');
}

/** One provider's tokens must never be sent to another, so without the same client everybody signs in anew. */
async function recheckEverybody(manager: EntityManager, keepsClient: boolean): Promise<void> {
  if (!keepsClient)
    await manager.query(
      'UPDATE registry.identities SET sealed_token = NULL, sealed_sign_on = NULL, lapsed = true',
    );
  await manager.query('UPDATE registry.identities SET check_at = now()');
}

async function checkMappings(manager: EntityManager, mappings: Mapping[]): Promise<void> {
  for (const { workspace, groups } of mappings) {
    if (!(await manager.existsBy(WorkspaceEntity, { id: workspace })))
      throw new ToolgateError('invalid_request', `mappings: there is no workspace "${workspace}".`);
    await groupNames.idsOf(manager, workspace, groups);
  }
}
