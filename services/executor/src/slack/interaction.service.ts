import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { verdictSchema } from '#contracts/approvals';
import { ToolgateError } from '#contracts/errors';
import type { SlackApp } from '#contracts/state';
import { asToolgateError } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { StateFollower } from '#infrastructure/state/state-follower';
import { ApprovalService } from '../approvals/approval.service.js';
import { notice, whyWithheld } from './approval-message.js';
import { MessageRepository } from './message.repository.js';
import { ShownApprovals } from './shown-approvals.js';
import type { Session } from './slack-clients.js';

const id = z.string().regex(/^[\w.]{1,64}$/);
const clickSchema = z.object({
  type: z.literal('block_actions'),
  /** In a channel that is shared with another company, only this is the team of the user. */
  user: z.object({ id, team_id: id }),
  container: z.object({ channel_id: id, message_ts: id }),
  actions: z.tuple([z.object({ action_id: verdictSchema.shape.decision, value: z.string() })]),
});
const buttonSchema = z.object({ id: z.uuid(), reviewId: z.uuid().nullable() });
const commandSchema = z.object({ team_id: id, user_id: id, text: z.string() });

/** What people do in Slack: press a button, or send the command that links them. */
@Injectable()
export class InteractionService {
  constructor(
    private readonly state: StateFollower,
    private readonly rpc: RpcClient,
    private readonly approvals: ApprovalService,
    private readonly shown: ShownApprovals,
    private readonly messages: MessageRepository,
  ) {}

  /** The button that opens the console is reported too, and is ignored here. */
  async onClick(session: Session, payload: unknown): Promise<void> {
    const click = clickSchema.safeParse(payload).data;
    if (!click) return;
    try {
      await this.decide(session.app, click);
    } catch (error) {
      const { bot } = await session.client();
      const to = { channel: click.container.channel_id, user: click.user.id };
      await bot.chat.postEphemeral({ ...to, ...notice(reasonOf(error)) });
    }
  }

  /** Gives the answer, which only the sender sees. */
  async onCommand({ workspace }: SlackApp, payload: unknown): Promise<string> {
    const command = commandSchema.safeParse(payload).data;
    const code = /^link\s+(\w{1,64})$/.exec(command?.text.trim() ?? '')?.[1];
    if (!command || !code)
      return "To decide here, link your Slack account: get a code in Toolgate's console, under My capabilities, Slack.";
    return this.rpc
      .call('registry.redeemSlackCode', { workspace, teamId: command.team_id, userId: command.user_id, code })
      .then(
        ({ person }) => `You now decide here as ${person}.`,
        (error: unknown) => asToolgateError(error).message,
      );
  }

  private async decide(
    app: SlackApp,
    { user, container, actions }: z.infer<typeof clickSchema>,
  ): Promise<void> {
    const [{ workspace }, [{ action_id: decision, value }]] = [app, actions];
    const { id, reviewId } = buttonSchema.parse(JSON.parse(value));
    const { channel_id: channel, message_ts: ts } = container;
    const viewer = await this.rpc.call('registry.slackViewer', {
      workspace,
      teamId: user.team_id,
      userId: user.id,
    });
    const present = (await this.state.current(workspace)).slackApps.group('').get(workspace);
    if (present?.botId !== app.botId || present.channel !== channel)
      throw new ToolgateError('forbidden', 'Approvals are no longer decided in this channel.');
    const approval = await this.shown.get(workspace, id);
    // If Slack's answer to a post was lost, this is how Toolgate learns of that message.
    await this.messages.save(app, { callId: id, reviewId, channel, ts, version: null, digest: null });
    const withheld = decision === 'approve' && approval.status === 'pending' && whyWithheld(approval);
    if (withheld) throw new ToolgateError('forbidden', `${withheld} To approve, open the call in Toolgate.`);
    const origin = { via: 'slack', slackTeamId: user.team_id, slackUserId: user.id };
    await this.approvals.decide({ workspace, viewer, id, decision }, { reviewId, origin });
  }
}

function reasonOf(error: unknown): string {
  const { code, message } = asToolgateError(error);
  return code === 'not_found' ? 'This approval is not one that you may decide.' : message;
}
