import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { AccessExpiry } from './access-expiry.js';

/** Memberships and assignments that end by themselves. */
@Module({ imports: [ChangesModule], providers: [AccessExpiry] })
export class ExpiriesModule {}
