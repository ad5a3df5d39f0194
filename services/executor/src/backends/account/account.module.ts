import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { CataloguesModule } from '../../catalogues/catalogues.module.js';
import { HealthModule } from '../../health/health.module.js';
import { OAuthModule } from '../../oauth/oauth.module.js';
import { AccountCatalogues } from './account-catalogues.js';
import { AccountResolver } from './account-resolver.js';
import { AccountSender } from './account-sender.js';
import { AccountBackend } from './account.backend.js';
import { FixedOperations } from './fixed-operations.js';
import { HiddenFailures } from './hidden-failures.js';
import { OperationCache } from './operation-cache.js';

/** The backend for SaaS accounts. */
@Module({
  imports: [CataloguesModule, HealthModule, OAuthModule, UpstreamModule],
  providers: [
    AccountBackend,
    AccountCatalogues,
    AccountResolver,
    AccountSender,
    FixedOperations,
    HiddenFailures,
    OperationCache,
  ],
  exports: [AccountBackend],
})
export class AccountModule {}
