import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { OAuthModule } from '../oauth/oauth.module.js';
import { IngressGate } from './ingress-gate.js';
import { KnownKeys } from './known-keys.js';
import { KnownTokens } from './known-tokens.js';
import { RefusalCounter } from './refusal-counter.js';
import { RejectionFilter } from './rejection-filter.js';
/** What every request passes first, and how a refused one is answered. */
@Module({
  imports: [OAuthModule],
  providers: [
    IngressGate,
    KnownKeys,
    KnownTokens,
    RefusalCounter,
    { provide: APP_FILTER, useClass: RejectionFilter },
  ],
})
export class IngressModule {}
