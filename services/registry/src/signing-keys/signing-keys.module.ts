import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { OAuthModule } from '../oauth/oauth.module.js';
import { SigningKeyController } from './signing-key.controller.js';
import { SigningKeyService } from './signing-key.service.js';

@Module({
  imports: [ChangesModule, OAuthModule],
  controllers: [SigningKeyController],
  providers: [SigningKeyService],
})
export class SigningKeysModule {}
