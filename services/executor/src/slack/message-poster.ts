import { Injectable } from '@nestjs/common';
import type { WebClient } from '@slack/web-api';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { StateFollower } from '#infrastructure/state/state-follower';
import { approvalMessage, type Content, lapsedMessage, type Place } from './approval-message.js';
import { type Message, MessageRepository, type Outlet } from './message.repository.js';
import { ShownApprovals } from './shown-approvals.js';
import type { Session } from './slack-clients.js';
import { failureOf, pauseSeconds } from './slack-failure.js';

/** Slack takes about one message a second in a channel. */
const PACE_SECONDS = 1;
const UNFIT = new Set(['invalid_blocks', 'msg_too_long', 'msg_blocks_too_long']);
const GONE = new Set(['message_not_found', 'cant_update_message', 'edit_window_closed']);
const CHANNEL_GONE = new Set(['channel_not_found', 'not_in_channel', 'is_archived', 'is_inactive']);

/** Makes the messages agree with the stored calls. It compares the two, so nothing is missed while Slack or Toolgate is away. */
@Injectable()
export class MessagePoster {
  private readonly failures = new WeakMap<Session, number>();

  constructor(
    private readonly state: StateFollower,
    private readonly messages: MessageRepository,
    private readonly approvals: ShownApprovals,
  ) {}

  /** Does one turn's work if it is this replica's, and says whether there was any. */
  async catchUp(session: Session, outlet: Outlet, signal: AbortSignal): Promise<boolean> {
    if ((await this.messages.due(outlet)).length === 0) return false;
    // A replica that is behind could post in a channel that is no longer the one.
    await this.state.current(outlet.workspace);
    if (!(await this.messages.takeTurn(outlet))) return true;
    let [hasPosted, hasSent] = [false, false];
    let refusal: Error | undefined;
    try {
      const { bot } = await session.client();
      for (const message of await this.messages.due(outlet)) {
        if (signal.aborted) break;
        const isWritten = await this.write(bot, outlet, message, signal).catch((error: unknown) => {
          // What is wrong with one message must not keep the others waiting.
          if (!failureOf(error).code && !(error instanceof ToolgateError)) throw error;
          refusal ??= error as Error;
        });
        if (!isWritten) continue;
        hasSent ||= message.channel === outlet.channel;
        hasPosted ||= message.ts === null;
      }
      if (refusal) throw refusal;
      this.failures.delete(session);
      await this.messages.endTurn(outlet, hasPosted ? PACE_SECONDS : 0, hasSent ? null : undefined);
    } catch (error) {
      const [failure, count] = [failureOf(error), (this.failures.get(session) ?? 0) + 1];
      this.failures.set(session, count);
      // A rate limit passes by itself, and must not stay as the status if nothing is left to send.
      const status = failure.retryAfterSeconds === undefined ? failure.message : undefined;
      await this.messages.endTurn(outlet, pauseSeconds(count, failure), status);
    }
    return true;
  }

  /** Says whether Slack has taken something. */
  private async write(
    bot: WebClient,
    outlet: Outlet,
    message: Message,
    signal: AbortSignal,
  ): Promise<boolean> {
    const approval = await this.approvals.get(outlet.workspace, message.callId);
    const hasLapsed = message.reviewId !== approval.reviewId;
    if (message.ts === null && (hasLapsed || approval.status !== 'pending')) return false;
    const place: Place =
      message.channel === outlet.channel ? 'current' : outlet.channel ? 'former' : 'removed';
    const content = hasLapsed ? lapsedMessage(approval) : approvalMessage(approval, place);
    const digest = digestJson(content);
    if (digest === message.digest) {
      await this.messages.save(outlet, message);
      return false;
    }
    if (signal.aborted || !(await this.messages.takeTurn(outlet))) return false;
    const ts = await send(bot, message, content).catch((error: unknown) => {
      const { code = '' } = failureOf(error);
      // One message that Slack will never take must not hold up the rest.
      if (UNFIT.has(code) && !hasLapsed)
        return send(bot, message, approvalMessage(approval, place, { isBare: true }));
      if (message.ts && (GONE.has(code) || (place !== 'current' && CHANNEL_GONE.has(code))))
        return message.ts;
      throw error;
    });
    await this.messages.save(outlet, { ...message, ts, digest });
    return true;
  }
}

async function send(bot: WebClient, { channel, ts }: Message, content: Content): Promise<string> {
  const common = { channel, ...content, parse: 'none', link_names: false } as const;
  const answer = ts
    ? await bot.chat.update({ ...common, ts })
    : await bot.chat.postMessage({ ...common, mrkdwn: false, unfurl_links: false, unfurl_media: false });
  return answer.ts!;
}
