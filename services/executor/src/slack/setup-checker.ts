import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import type { Input } from '#contracts/rpc/operations';
import type { SlackInstallation } from '#contracts/slack';
import { SlackClients } from './slack-clients.js';
import { failureOf } from './slack-failure.js';

const GREETING =
  'Toolgate can post here. When it asks for an approval, everybody in this channel can read the arguments of the call.';

/** Tries a set-up before it is saved. Posting is the only proof of a channel that needs no right to read it. */
@Injectable()
export class SetupChecker {
  constructor(private readonly clients: SlackClients) {}

  async check({ channel, ...secret }: Input<'executor.checkSlack'>): Promise<SlackInstallation> {
    const { bot, app, appId } = await this.clients.open(secret);
    const { team_id: teamId, team = '', bot_id: botId } = await checked('botToken', bot.auth.test());
    if (!teamId || !botId) throw new ToolgateError('invalid_request', 'botToken: is not that of a bot.');
    await checked('appToken', app.apps.connections.open({}));
    const { message } = await checked('channel', bot.chat.postMessage({ channel, text: GREETING }));
    if (appId && message?.app_id && appId !== message.app_id)
      throw new ToolgateError(
        'invalid_request',
        'appToken: belongs to another app than the bot token, so no click would arrive.',
      );
    return { teamId, team, botId };
  }
}

function checked<Answer>(field: string, request: Promise<Answer>): Promise<Answer> {
  return request.catch((error: unknown) => {
    const { code, message } = failureOf(error);
    throw code
      ? new ToolgateError('invalid_request', `${field}: ${message}`)
      : new ToolgateError('upstream_unreachable', message);
  });
}
