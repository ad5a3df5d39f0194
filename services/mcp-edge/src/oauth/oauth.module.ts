import { Module } from '@nestjs/common';
import { ClientDocumentController } from './client-document.controller.js';
import { ClientKeysController } from './client-keys.controller.js';
import { IdentityKeysController } from './identity-keys.controller.js';
import { ResourceMetadataController } from './resource-metadata.controller.js';
import { TokenVerifier } from './token-verifier.js';

/** The edge's part in OAuth: its public documents, and checking access tokens. */
@Module({
  controllers: [
    ClientDocumentController,
    ClientKeysController,
    IdentityKeysController,
    ResourceMetadataController,
  ],
  providers: [TokenVerifier],
  exports: [TokenVerifier],
})
export class OAuthModule {}
