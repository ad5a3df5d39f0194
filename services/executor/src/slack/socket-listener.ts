import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { SocketModeClient } from '@slack/socket-mode';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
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
/** Slack warns about this long before it closes a connection. */
const OVERLAP_MS = 10_000;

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

  /** Resolves when a connection that Slack has greeted ends, or is about to. It then takes clicks until its successor does. */
  private async connect(session: Session, signal: AbortSignal, onOpen: () => void): Promise<undefined> {
    const ended = new AbortController();
    const over = AbortSignal.any([signal, ended.signal]);
    let socket: SocketModeClient | undefined;
    let lingering: Promise<void> | undefined;
    const close = async (): Promise<void> => {
      if (socket) await within(1000, socket.disconnect());
      ended.abort();
    };
    try {
      socket = (await session.client()).socket(ended.signal);
      socket.on('slack_event', (envelope: Envelope) =>
        inBackground('answer Slack', this.answer(session, envelope)),
      );
      const warned = whenWarned(socket);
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
      const gone = Promise.race([closed, whenAborted(over)]);
      if (await Promise.race([gone, warned])) lingering = within(OVERLAP_MS, gone);
    } finally {
      if (lingering) inBackground('close a connection to Slack', lingering.then(close));
      else await close();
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

/** Keeps Slack's warning from the SDK, which would close the connection at once unless it does the reconnecting itself. */
function whenWarned(socket: SocketModeClient): Promise<true> {
  const [handle] = socket.listeners('ws_message');
  return new Promise((resolve) => {
    socket.removeAllListeners('ws_message').on('ws_message', (data: unknown, ...rest: unknown[]) => {
      if (isWarning(data)) resolve(true);
      else handle!(data, ...rest);
    });
  });
}

function isWarning(data: unknown): boolean {
  try {
    const { type, reason } = objectOf(JSON.parse(String(data)));
    return type === 'disconnect' && (reason === 'warning' || reason === 'refresh_requested');
  } catch {
    return false;
  }
}
