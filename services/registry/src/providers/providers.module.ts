import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { DocumentReader } from './document-reader.js';
import { BuiltInProviderController, ProviderController } from './provider.controller.js';
import { ProviderService } from './provider.service.js';

@Module({
  imports: [ChangesModule, SecretsModule],
  controllers: [BuiltInProviderController, ProviderController],
  providers: [ProviderService, DocumentReader],
})
export class ProvidersModule {}
