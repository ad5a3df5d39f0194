import { Module } from '@nestjs/common';
import { ClientKeyService } from './client-key.service.js';
import { SecretService } from './secret.service.js';

@Module({
  providers: [ClientKeyService, SecretService],
  exports: [ClientKeyService, SecretService],
})
export class SecretsModule {}
