import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { SsoModule } from '../sso/sso.module.js';
import { AuthorizationServer } from './authorization-server.js';
import { ConsentController } from './consent.controller.js';
import { ConsentService } from './consent.service.js';
import { OAuthController } from './oauth.controller.js';
import { RecordRepository } from './record.repository.js';
import { RegistrationLimiter } from './registration-limiter.js';
import { ReuseDetector } from './reuse-detector.js';
import { SigningKeys } from './signing-keys.js';
import { TokenKeyController } from './token-key.controller.js';

/** The authorization server at which MCP clients sign in. */
@Module({
  imports: [ChangesModule, SessionsModule, SsoModule],
  controllers: [TokenKeyController],
  // The controllers among these add their own routes to Fastify, since they take forms and are no part of the admin API.
  providers: [
    AuthorizationServer,
    ConsentController,
    ConsentService,
    OAuthController,
    RecordRepository,
    RegistrationLimiter,
    ReuseDetector,
    SigningKeys,
  ],
  exports: [SigningKeys],
})
export class OAuthModule {}
