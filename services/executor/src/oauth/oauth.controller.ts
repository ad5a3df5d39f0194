import { Controller } from '@nestjs/common';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { ExchangeService } from './exchange.service.js';
import { FlowService } from './flow.service.js';
import { GrantViewer } from './grant-viewer.js';
import { GrantService } from './grant.service.js';
import { OAuthStore } from './oauth-store.js';
import { OrphanSweeper } from './orphan-sweeper.js';
import { OwnCredentialService } from './own-credential.service.js';

/** Only executors change grants. The registry asks for people, and discovery and executors ask when a token must be renewed. */
@Controller()
export class OAuthController {
  constructor(
    rpc: RpcServer,
    flows: FlowService,
    grants: GrantService,
    viewer: GrantViewer,
    sweeper: OrphanSweeper,
    store: OAuthStore,
    exchanges: ExchangeService,
    own: OwnCredentialService,
  ) {
    rpc.handle('executor.startConnecting', (input) => flows.start(input));
    rpc.handle('executor.finishConnecting', (input) => flows.finish(input));
    rpc.handle('executor.viewGrant', (input) => viewer.view(input));
    rpc.handle('executor.noteOwnCredential', (input) => own.note(input));
    rpc.handle('executor.listGrantOwners', (input) => viewer.owners(input));
    rpc.handle('executor.callHealth', ({ workspace, connectionIds }) =>
      viewer.health(workspace, connectionIds),
    );
    rpc.handle('executor.disconnect', (input) => grants.disconnect(input));
    rpc.handle('executor.renewGrant', (input) => grants.renew(input));
    rpc.handle('executor.exchangeToken', (input) => exchanges.exchange(input));
    rpc.handle('executor.wantScope', (input) => grants.wantScope(input));
    rpc.handle('executor.grantsOfPeople', async ({ memberIds }) => ({
      grants: await store.grantsHeldBy(memberIds),
    }));
    rpc.handle('executor.disconnectPerson', ({ memberId }) => sweeper.removeAllOf(memberId));
  }
}
