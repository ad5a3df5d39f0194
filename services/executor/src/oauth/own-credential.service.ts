import { Injectable } from '@nestjs/common';
import type { GrantRef, GrantView } from '#contracts/grants';
import type { Connection } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { Bus } from '#infrastructure/nats/bus';
import { StateFollower } from '#infrastructure/state/state-follower';
import { HealthRecorder } from '../health/health-recorder.js';
import { StandingRepository } from '../health/standing.repository.js';
import { OAuthStore } from './oauth-store.js';

/** Makes a credential that a person has entered look like a grant of theirs, to all that waits for one or shows one. */
@Injectable()
export class OwnCredentialService {
  constructor(
    private readonly bus: Bus,
    private readonly state: StateFollower,
    private readonly store: OAuthStore,
    private readonly health: HealthRecorder,
    private readonly standings: StandingRepository,
  ) {}

  async note({ refusal, ...ref }: GrantRef & { refusal?: string }): Promise<void> {
    const connection = await this.store.connection(ref);
    if (refusal) return this.health.noteRefusal(connection, ref.owner, refusal);
    await this.health.noteSignIn(connection, ref.owner);
    this.bus.publish<GrantRef>(subjects.grantChanged, ref);
  }

  /** A refused token is still sent, since the refusal may have been about one request. A call that works clears it. */
  async view(connection: Connection, owner: string): Promise<GrantView> {
    const own = this.state.index.ownCredentialOf(connection, owner);
    const view = { scope: null, wantedScope: null, connectedAt: own?.enteredAt ?? null };
    if (!own) return { ...view, status: 'not_connected' };
    const standingOf = await this.standings.find(connection.workspace, [connection], [owner]);
    const { fault, streak } = standingOf(connection, owner);
    const isRefused = fault?.code === 'authorization_required' && streak!.at >= Date.parse(own.enteredAt);
    return { ...view, status: isRefused ? 'needs_reconnect' : 'connected' };
  }
}
