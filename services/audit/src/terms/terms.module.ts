import { Module } from '@nestjs/common';
import { TermIndex } from './term-index.js';

/** The index by which searches find records. */
@Module({ providers: [TermIndex], exports: [TermIndex] })
export class TermsModule {}
