import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { LinkExpiry } from './link-expiry.js';
import { SlackLinkService } from './slack-link.service.js';
import { SlackUserController } from './slack-user.controller.js';
import { SlackController } from './slack.controller.js';
import { SlackService } from './slack.service.js';

/** The set-up for deciding in Slack, and who is who there. Only executors talk to Slack. */
@Module({
  imports: [ChangesModule, SecretsModule],
  controllers: [SlackController, SlackUserController],
  providers: [SlackService, SlackLinkService, LinkExpiry],
})
export class SlackModule {}
