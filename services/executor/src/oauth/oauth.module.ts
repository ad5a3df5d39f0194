import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { HealthModule } from '../health/health.module.js';
import { AccountAuthorizer } from './account-authorizer.js';
import { ClientAuthenticator } from './client-authenticator.js';
import { ClientChooser } from './client-chooser.js';
import { ClientKeysController } from './client-keys.controller.js';
import { ExchangeFlows } from './exchange-flows.js';
import { ExchangeService } from './exchange.service.js';
import { FlowService } from './flow.service.js';
import { GrantLocks } from './grant-locks.js';
import { GrantRemover } from './grant-remover.js';
import { GrantViewer } from './grant-viewer.js';
import { GrantService } from './grant.service.js';
import { OAuthStore } from './oauth-store.js';
import { OAuthController } from './oauth.controller.js';
import { OrphanSweeper } from './orphan-sweeper.js';
import { OwnCredentialService } from './own-credential.service.js';
import { ProtectionFinder } from './protection-finder.js';
import { ServerAuthorizer } from './server-authorizer.js';

/** Obtains, renews and revokes OAuth grants for upstreams. */
@Module({
  imports: [HealthModule, UpstreamModule],
  controllers: [ClientKeysController, OAuthController],
  providers: [
    AccountAuthorizer,
    ClientAuthenticator,
    ClientChooser,
    ExchangeFlows,
    ExchangeService,
    FlowService,
    GrantLocks,
    GrantRemover,
    GrantService,
    GrantViewer,
    OAuthStore,
    OrphanSweeper,
    OwnCredentialService,
    ProtectionFinder,
    ServerAuthorizer,
  ],
  exports: [GrantService, GrantViewer],
})
export class OAuthModule {}
