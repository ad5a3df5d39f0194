import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { SlackApp } from '#contracts/state';
import { inBackground } from '#infrastructure/log';
import { StateFollower } from '#infrastructure/state/state-follower';
import { repeat, type Repetition, whenAborted, within } from '#infrastructure/timing';
import { asBackground } from '#infrastructure/work-origin';
import { HealthRepository } from './health.repository.js';
import { MessagePoster } from './message-poster.js';
import { MessageRepository } from './message.repository.js';
import { type Session, type SlackClient, SlackClients } from './slack-clients.js';
import { SocketListener } from './socket-listener.js';

const POLL_MS = 1000;
const FAREWELL_MS = 60_000;
const SHUTDOWN_MS = 3000;

/** Runs a listener and a poster for each workspace that has Slack set up. They share nothing with another's. */
@Injectable()
export class SlackSupervisor implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly running = new Map<string, { app: SlackApp; end: AbortController }>();
  private readonly runs = new Set<Promise<void>>();
  private readonly shutdown = new AbortController();
  private sweeps?: Repetition;

  constructor(
    private readonly state: StateFollower,
    private readonly clients: SlackClients,
    private readonly listener: SocketListener,
    private readonly poster: MessagePoster,
    private readonly messages: MessageRepository,
    private readonly health: HealthRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.state.on('change', () => this.follow());
    this.follow();
    this.sweeps = repeat('forget old Slack messages', 3600_000, () =>
      this.messages.forgetOld().then(() => this.health.forgetOld()),
    );
  }

  async onModuleDestroy(): Promise<void> {
    this.shutdown.abort();
    for (const { end } of this.running.values()) end.abort();
    await within(SHUTDOWN_MS, Promise.allSettled([this.sweeps?.stop(), ...this.runs]));
  }

  private follow(): void {
    if (this.shutdown.signal.aborted) return;
    const { index } = this.state;
    for (const [id, { app, end }] of this.running) {
      if (index.slackApps.get(id) || !index.understands(app.workspace)) continue;
      this.running.delete(id);
      end.abort();
    }
    for (const app of index.slackApps.values()) {
      if (this.running.has(app.id)) continue;
      const end = new AbortController();
      this.running.set(app.id, { app, end });
      const run = asBackground(() => this.run(app, end.signal)).finally(() => this.runs.delete(run));
      this.runs.add(run);
      inBackground('follow Slack', run);
    }
  }

  private async run(app: SlackApp, signal: AbortSignal): Promise<void> {
    let client: SlackClient | undefined;
    const session: Session = { app, client: async () => (client ??= await this.clients.open(app)) };
    const posts = repeat('post to Slack', POLL_MS, () => this.poster.catchUp(session, app, signal));
    await Promise.all([
      this.listener.listen(session, signal),
      whenAborted(signal).then(async () => {
        await posts.stop();
        if (client) await this.takeButtonsAway(session);
      }),
    ]);
  }

  /** Only a bot can edit its messages, and Vault is about to lose this one's token. */
  private async takeButtonsAway(session: Session): Promise<void> {
    const { workspace, botId } = session.app;
    const signal = AbortSignal.any([this.shutdown.signal, AbortSignal.timeout(FAREWELL_MS)]);
    while (!signal.aborted && this.state.index.slackApps.group('').get(workspace)?.botId !== botId) {
      if (!(await this.poster.catchUp(session, { ...session.app, channel: null }, signal))) return;
      await delay(POLL_MS);
    }
  }
}
