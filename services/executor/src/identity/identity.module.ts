import { Global, Module } from '@nestjs/common';
import { Statements } from '#upstream/credentials/identity-assertion';
import { IdentityController } from './identity.controller.js';
import { StatementSigner } from './statement-signer.js';

/** Global, since the credential reader that needs it lies in a library. */
@Global()
@Module({
  controllers: [IdentityController],
  providers: [StatementSigner, { provide: Statements, useExisting: StatementSigner }],
  exports: [Statements],
})
export class IdentityModule {}
