import { Module } from '@nestjs/common';
import { UpstreamModule } from '#upstream/upstream.module';
import { SinkPoster } from './sink-poster.js';
import { SinkController } from './sink.controller.js';

/** Posts the audit service's batches, so that the service which signs the log needs no credentials and no way out. */
@Module({
  imports: [UpstreamModule],
  controllers: [SinkController],
  providers: [SinkPoster],
})
export class SinksModule {}
