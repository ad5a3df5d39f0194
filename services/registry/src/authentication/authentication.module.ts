import { Module } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AccessGuard } from './access-guard.js';
import { AuthenticationService } from './authentication.service.js';
import { BodyGate } from './body-gate.js';
import { CredentialChecks } from './credential-checks.js';
import { KeyUseService } from './key-use.service.js';
import { OriginInterceptor } from './origin-interceptor.js';

/** Finds out who sends a request, and holds every route to the access that it declares. */
@Module({
  providers: [
    AuthenticationService,
    CredentialChecks,
    KeyUseService,
    AccessGuard,
    BodyGate,
    { provide: APP_GUARD, useExisting: AccessGuard },
    { provide: APP_INTERCEPTOR, useClass: OriginInterceptor },
  ],
  exports: [AuthenticationService],
})
export class AuthenticationModule {}
