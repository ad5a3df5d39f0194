import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { SlackLinkService } from './slack-link.service.js';

/** What executors ask when somebody acts in Slack. */
@Controller()
export class SlackUserController {
  constructor(rpc: RpcServer, links: SlackLinkService) {
    rpc.handle('registry.slackViewer', (input) => links.viewerOf(input));
    rpc.handle('registry.redeemSlackCode', (input) => links.redeem(input));
  }
}
