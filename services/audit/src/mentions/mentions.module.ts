import { Module } from '@nestjs/common';
import { MentionIndex } from './mention-index.js';

/** Whom and what each change concerns. */
@Module({ providers: [MentionIndex], exports: [MentionIndex] })
export class MentionsModule {}
