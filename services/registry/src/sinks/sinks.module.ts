import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { SinkViewer } from './sink-viewer.js';
import { SinkController } from './sink.controller.js';
import { SinkService } from './sink.service.js';

@Module({
  imports: [ChangesModule, SecretsModule],
  controllers: [SinkController],
  providers: [SinkService, SinkViewer],
})
export class SinksModule {}
