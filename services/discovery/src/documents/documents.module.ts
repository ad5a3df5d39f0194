import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { DocumentController } from './document.controller.js';

@Module({ imports: [UpstreamModule], controllers: [DocumentController] })
export class DocumentsModule {}
