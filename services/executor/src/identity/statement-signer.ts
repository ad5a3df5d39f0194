import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type JWTPayload, SignJWT } from 'jose';
import { TOKEN_ALGORITHM } from '#contracts/access-tokens';
import { issuerOf, STATEMENT_SECONDS, STATEMENT_TYPE } from '#contracts/identity-assertions';
import type { Connection } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { KeyRing } from '#infrastructure/vault/key-ring';
import { signerOf } from '#infrastructure/vault/key-schedule';
import { Vault } from '#infrastructure/vault/vault';
import type { Statements, Subject } from '#upstream/credentials/identity-assertion';
import { groupsOf } from '../callers/caller.js';

/** Signs statements of who calls, with a key that it keeps in memory. */
@Injectable()
export class StatementSigner implements Statements, OnModuleDestroy {
  readonly keys: KeyRing;

  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
    vault: Vault,
  ) {
    this.keys = new KeyRing(vault, 'services/executor/identity-signing', STATEMENT_SECONDS * 1000);
  }

  onModuleDestroy(): void {
    this.keys.stop();
  }

  async sign({ workspace }: Connection, audience: string, { ids, approval }: Subject): Promise<string> {
    const { jwk } = signerOf(await this.keys.load());
    return (
      new SignJWT({ ...this.claimsAbout(ids), workspace, approval })
        // Echoes are recognised by this beginning, so `typ` comes first.
        .setProtectedHeader({ typ: STATEMENT_TYPE, alg: TOKEN_ALGORITHM, kid: jwk.kid })
        .setIssuer(issuerOf(this.settings.TOOLGATE_EDGE_URL, workspace))
        .setAudience(audience)
        .setJti(randomUUID())
        .setIssuedAt()
        .setExpirationTime(`${STATEMENT_SECONDS}s`)
        .sign(jwk)
    );
  }

  /** A person's id is a UUID, and every other subject has a prefix. A session is still closed in the name of one who has left. */
  private claimsAbout(ids: Subject['ids']): JWTPayload {
    if (!ids) return { sub: 'toolgate:discovery', groups: [] };
    const { index } = this.state;
    const { keyId, agentId, memberId } = ids;
    const member = index.members.get(memberId);
    return {
      sub: memberId ?? (agentId ? `agent:${agentId}` : `key:${keyId}`),
      ...(member && { email: member.email, email_verified: member.emailVerified ?? false }),
      groups: groupsOf(index, member).map(({ name }) => name),
      agent: index.agents.get(agentId)?.name,
    };
  }
}
