import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { ApprovalsModule } from '../approvals/approvals.module.js';
import { StoredCallsModule } from '../stored/stored-calls.module.js';
import { HealthRepository } from './health.repository.js';
import { InteractionService } from './interaction.service.js';
import { MessagePoster } from './message-poster.js';
import { MessageRepository } from './message.repository.js';
import { SetupChecker } from './setup-checker.js';
import { ShownApprovals } from './shown-approvals.js';
import { SlackClients } from './slack-clients.js';
import { SlackSupervisor } from './slack-supervisor.js';
import { SlackController } from './slack.controller.js';
import { SocketListener } from './socket-listener.js';

/** Shows approvals in Slack, and takes decisions from there. No call waits for any of it. */
@Module({
  imports: [ApprovalsModule, StoredCallsModule, UpstreamModule],
  controllers: [SlackController],
  providers: [
    HealthRepository,
    InteractionService,
    MessagePoster,
    MessageRepository,
    SetupChecker,
    ShownApprovals,
    SlackClients,
    SlackSupervisor,
    SocketListener,
  ],
})
export class SlackModule {}
