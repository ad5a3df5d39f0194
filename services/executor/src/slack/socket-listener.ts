import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { SocketModeClient } from '@slack/socket-mode';
import { ToolgateError } from '#contracts/errors';
import { inBackground, log } from '#infrastructure/log';
import { repeat, unlessAborted, whenAborted, within } from '#infrastructure/timing';
import { notice } from './approval-message.js';
import { HealthRepository, REPORT_MS } from './health.repository.js';
import { InteractionService } from './interaction.service.js';
import { type Session, TIMEOUT_MS } from './slack-clients.js';
import { failureOf, pauseSeconds } from './slack-failure.js';

/** Slack shows an error unless it has an acknowledgement within three seconds. */
const ANSWER_MS = 2500;
/** Slack replaces a connection every few hours. One that ends sooner than this is not opened again at once. */
const STEADY_MS = 5000;

interface Envelope {
  type: string;
  body: unknown;
  ack(answer?: object): Promise<void>;
}

/** Keeps one Socket Mode connection open. Every replica has its own, and Slack gives each click to one of them. */
@Injectable()
export class SocketListener {
  constructor(
    private readonly health: HealthRepository,
    private readonly interactions: InteractionService,
  ) {}

  async listen(session: Session, signal: AbortSignal): Promise<void> {
    let standing: { error: string | null } | undefined;
    const reports = repeat('report on Slack', REPORT_MS, () =>
      this.health.reportSocket(session.app, standing),
    );
    const report = (now: typeof standing): void => {
      standing = now;
      reports.hurry();
    };
    for (let failures = 0; !signal.aborted;) {
      const startedAt = Date.now();
      const failure = await this.connect(session, signal, () => report({ error: null })).catch(failureOf);
      report(failure ? { error: failure.message } : undefined);
      failures = failure || Date.now() - startedAt < STEADY_MS ? failures + 1 : 0;
      if (failures === 0) continue;
      await delay(1000 * pauseSeconds(failures, failure), undefined, { signal }).catch(() => undefined);
    }
    await reports.stop();
    await this.health.reportSocket(session.app);
  }

  /** Resolves when a connection that Slack has greeted ends. */
  private async connect(session: Session, signal: AbortSignal, onOpen: () => void): Promise<undefined> {
    const ended = new AbortController();
    const over = AbortSignal.any([signal, ended.signal]);
    let socket: SocketModeClient | undefined;
    try {
      socket = (await session.client()).socket(ended.signal);
      socket.on('slack_event', (envelope: Envelope) =>
        inBackground('answer Slack', this.answer(session, envelope)),
      );
      const closed = new Promise<void>((resolve) => socket!.once('disconnected', () => resolve()));
      if (
        !(await unlessAborted(
          over,
          within(
            2 * TIMEOUT_MS,
            socket.start().then(() => true),
          ),
        ))
      )
        throw new ToolgateError('upstream_timeout', 'Slack did not open the connection in time.');
      onOpen();
      await Promise.race([closed, whenAborted(over)]);
    } finally {
      if (socket) await within(1000, socket.disconnect());
      ended.abort();
    }
  }

  private async answer(session: Session, { type, body, ack }: Envelope): Promise<void> {
    if (type === 'slash_commands') {
      const text = await within(ANSWER_MS, this.interactions.onCommand(session.app, body));
      return ack(
        notice(text ?? "This takes longer than usual. Toolgate's console shows whether you are linked."),
      );
    }
    await ack();
    await this.interactions.onClick(session, body).catch((error: unknown) => {
      log.warn(
        { workspace: session.app.workspace },
        `Could not say why a click did not count. ${failureOf(error).message}`,
      );
    });
  }
}
