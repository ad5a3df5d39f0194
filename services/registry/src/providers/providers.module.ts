import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { DocumentReader } from './document-reader.js';
import { ImportService } from './import.service.js';
import { OperationsController } from './operations.controller.js';
import { BuiltInProviderController, ProviderController } from './provider.controller.js';
import { ProviderService } from './provider.service.js';

@Module({
  imports: [ChangesModule, SecretsModule],
  controllers: [BuiltInProviderController, ProviderController, OperationsController],
  providers: [ProviderService, ImportService, DocumentReader],
  exports: [ImportService],
})
export class ProvidersModule {}
