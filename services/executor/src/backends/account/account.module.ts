import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { HealthModule } from '../../health/health.module.js';
import { OAuthModule } from '../../oauth/oauth.module.js';
import { AccountResolver } from './account-resolver.js';
import { AccountSender } from './account-sender.js';
import { AccountBackend } from './account.backend.js';
import { HiddenFailures } from './hidden-failures.js';

/** The backend for SaaS accounts. */
@Module({
  imports: [HealthModule, OAuthModule, UpstreamModule],
  providers: [AccountBackend, AccountResolver, AccountSender, HiddenFailures],
  exports: [AccountBackend],
})
export class AccountModule {}
