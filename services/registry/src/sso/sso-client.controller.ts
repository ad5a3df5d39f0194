import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { SignOnTokenService } from './sign-on-token.service.js';
import { SsoService } from './sso.service.js';

/** What executors ask of single sign-on: people's tokens, and its client, so that they revoke nothing that would end it. */
@Controller()
export class SsoClientController {
  constructor(rpc: RpcServer, sso: SsoService, tokens: SignOnTokenService) {
    rpc.handle('registry.signOnToken', (input) => tokens.lend(input));
    rpc.handle('registry.idJag', (input) => tokens.idJag(input));
    rpc.handle('registry.ssoClient', async () => ({ clientId: (await sso.find())?.clientId }));
  }
}
