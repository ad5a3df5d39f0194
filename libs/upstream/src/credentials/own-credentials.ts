import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { authorizationRequired } from '#contracts/grants';
import type { Program } from '#contracts/hosted';
import { type Connection, originOf, OWN_HEADERS, type OwnCredential } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { Credential } from './credential.js';

/** Finds what a person has entered for themselves. The state says which secrets those are, so this does no I/O. */
@Injectable()
export class OwnCredentials {
  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
  ) {}

  require(connection: Connection, memberId?: string): OwnCredential {
    if (!memberId)
      throw new ToolgateError(
        'credential_required',
        `"${connection.label}" acts as a person, and this call is made for none.`,
      );
    const own = this.state.index.ownCredentialOf(connection, memberId);
    // A call that has waited may hold the connection as it was before the person entered this.
    if (own?.origin === originOf(connection)) return own;
    throw this.needed(connection, memberId, "It needs the person's own token, and they have entered none.");
  }

  /** `read` gives the credential with the headers of a secret. */
  async headers(
    connection: Connection,
    memberId: string | undefined,
    read: (secretId: string) => Promise<Credential>,
  ): Promise<Credential> {
    const credential = await read(this.require(connection, memberId).secretIds[OWN_HEADERS]!);
    // A manager's plain header may be a restriction, and can be newer than the person's header of that name.
    const headers = Object.entries(credential.headers).filter(
      ([name]) => !Object.hasOwn(credential.plainHeaders ?? {}, name),
    );
    return {
      ...credential,
      headers: Object.fromEntries(headers),
      onRefused: async (status) => {
        if (status !== 401) return false;
        throw this.needed(connection, memberId!, "It refuses the person's own token with HTTP 401.");
      },
    };
  }

  /** The program as it is launched for this person. The runner need not know whose its secrets are. */
  program(connection: Connection, memberId?: string): Program {
    const { ownSecrets, ...program } = connection.program!;
    if (!ownSecrets) return connection.program!;
    const { secretIds } = this.require(connection, memberId);
    const secrets = { ...program.secrets };
    for (const [name, use] of Object.entries(ownSecrets)) {
      if (!Object.hasOwn(secretIds, name))
        throw this.needed(connection, memberId!, `It needs the person's own ${name}.`);
      secrets[name] = { ...use, secretId: secretIds[name]! };
    }
    return { ...program, secrets };
  }

  private needed(connection: Connection, memberId: string, reason: string): ToolgateError {
    return authorizationRequired(this.settings.TOOLGATE_ADMIN_URL, connection, memberId, reason);
  }
}
