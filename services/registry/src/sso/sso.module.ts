import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { IdentityProviderClient } from './identity-provider-client.js';
import { IdentityService } from './identity.service.js';
import { LossService } from './loss.service.js';
import { MembershipService } from './membership.service.js';
import { PreviewService } from './preview.service.js';
import { RecheckScheduler } from './recheck-scheduler.js';
import { RemovalController } from './removal.controller.js';
import { RemovalService } from './removal.service.js';
import { SignOnTokenService } from './sign-on-token.service.js';
import { SsoClientController } from './sso-client.controller.js';
import { SsoRedirectController } from './sso-redirect.controller.js';
import { SsoTestService } from './sso-test.service.js';
import { SsoController } from './sso.controller.js';
import { SsoService } from './sso.service.js';
import { StepRepository } from './step.repository.js';
import { UserHandoverService } from './user-handover.service.js';
import { VerifiedAddresses } from './verified-addresses.js';

/** Single sign-on through an OpenID Connect provider. */
@Module({
  imports: [ChangesModule, SecretsModule, SessionsModule],
  controllers: [RemovalController, SsoClientController, SsoController],
  providers: [
    IdentityProviderClient,
    IdentityService,
    LossService,
    MembershipService,
    PreviewService,
    RecheckScheduler,
    RemovalService,
    SignOnTokenService,
    SsoRedirectController,
    SsoService,
    SsoTestService,
    StepRepository,
    UserHandoverService,
    VerifiedAddresses,
  ],
  exports: [SsoRedirectController, SsoService],
})
export class SsoModule {}
