import { Injectable } from '@nestjs/common';
import { CredentialReader } from '#upstream/credentials/credential-reader';
import type { CallContext } from '../calls/call-context.js';
import { approvalOf, type ApprovedCall, type RecordedCall } from '../calls/call.js';
import { failure, type Outcome } from '../calls/outcome.js';
import { withPresentCredential } from '../calls/present-state.js';
import type { Stage } from './stage.js';

/** No call goes on until the audit stream has its start record. Vault is read meanwhile, so that a call waits once for the two. */
@Injectable()
export class RecordStage implements Stage<ApprovedCall, RecordedCall> {
  constructor(private readonly credentials: CredentialReader) {}

  async run(call: ApprovedCall, { audit }: CallContext): Promise<RecordedCall | Outcome> {
    // The credential may have been replaced while the call waited for a person.
    const connection = call.claim ? withPresentCredential(call) : call.connection;
    try {
      const [credential] = await Promise.all([
        this.credentials.read(connection, call.caller, approvalOf(call)),
        audit.start(),
      ]);
      return { ...call, credential };
    } catch (error) {
      return failure(call, error);
    }
  }
}
