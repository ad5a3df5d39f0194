import { Injectable } from '@nestjs/common';
import { grantVersion } from '#auth/grant-path';
import { SHARED } from '#contracts/catalogue';
import type { GrantRef } from '#contracts/grants';
import type { Output } from '#contracts/rpc/operations';
import { log } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Vault } from '#infrastructure/vault/vault';
import type { Grant } from '#upstream/oauth/grant';
import { googleProjectOf } from '#upstream/oauth/vendors';
import { ClientAuthenticator } from './client-authenticator.js';
import { type Entry, OAuthStore } from './oauth-store.js';
import { endsOtherGrants, revokeGrant } from './revocation.js';

const SPARED =
  'The token is forgotten, but not revoked at Google, since that could also end other connections or the single sign-on of the same Google project. To end them all, remove the app at https://myaccount.google.com/connections.';

/** Forgets a grant, and revokes it unless that would end others with it. */
@Injectable()
export class GrantRemover {
  constructor(
    private readonly state: StateFollower,
    private readonly vault: Vault,
    private readonly authenticator: ClientAuthenticator,
    private readonly rpc: RpcClient,
    private readonly store: OAuthStore,
  ) {}

  async remove(entry: Omit<Entry, 'kind' | 'version'>, grant: Grant): Promise<Output<'executor.disconnect'>> {
    const revoke = (): Promise<boolean> =>
      revokeGrant(grant, (each) => this.authenticator.fetcher(each, entry));
    if (!endsOtherGrants(grant)) {
      const revokedUpstream = await revoke();
      await this.store.destroy(entry);
      return { revokedUpstream };
    }
    // Forgotten first, or two that end at once would each spare the other.
    await this.store.destroy(entry);
    const isShared = await this.isShared(entry, grant).catch((error: unknown) => {
      log.warn(
        { connectionId: entry.connectionId, err: error },
        'Could not tell what revoking a token would end',
      );
      return true;
    });
    return isShared ? { revokedUpstream: false, notice: SPARED } : { revokedUpstream: await revoke() };
  }

  private async isShared(ref: GrantRef, { client, server }: Grant): Promise<boolean> {
    const isOfProject = (clientId?: string): boolean =>
      clientId !== undefined && googleProjectOf(clientId) === googleProjectOf(client.client_id);
    if (isOfProject((await this.rpc.call('registry.ssoClient', {})).clientId)) return true;

    const { connections, members } = this.state.index;
    const related = [...connections.values()].filter(({ oauth }) => isOfProject(oauth?.clientId));
    for (const entry of await this.store.grantsOf(related.map(({ id }) => id))) {
      const connection = connections.get(entry.connectionId);
      const isInUse =
        connection &&
        grantVersion(connection) === entry.version &&
        (entry.owner === SHARED || members.get(entry.owner));
      if (!isInUse || this.areOfTwoPeople(ref, entry)) continue;
      const other = await this.vault.find<Grant>(entry.path);
      if (
        other &&
        !other.refusal &&
        new URL(other.server.token_endpoint).host === new URL(server.token_endpoint).host
      )
        return true;
    }
    return false;
  }

  /** Google does not say whose a token is. A shared grant can be anybody's, and a person can be in several workspaces. */
  private areOfTwoPeople(one: GrantRef, other: GrantRef): boolean {
    const { connections, members } = this.state.index;
    const ids = [one, other].map(
      ({ owner, connectionId }) => owner || connections.get(connectionId)?.ownerId,
    );
    const names = one.workspace === other.workspace ? ids : ids.map((id) => members.get(id)?.email);
    return names.every(Boolean) && names[0] !== names[1];
  }
}
