import { Injectable } from '@nestjs/common';
import type { RotatedKeys, SigningRotation } from '#admin/signing-key.schema';
import { INSTANCE_CHAIN } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { type RotatedKey, type SigningPurpose, signingPurposeSchema } from '#contracts/signing-keys';
import { asToolgateError } from '#infrastructure/log';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { ROTATED, SigningKeys } from '../oauth/signing-keys.js';

/** Has each service rotate the key that it signs with. */
@Injectable()
export class SigningKeyService {
  constructor(
    private readonly tokenKeys: SigningKeys,
    private readonly rpc: RpcClient,
    private readonly changes: ChangeLog,
  ) {}

  /** One that fails does not keep the others from rotating, which matters after a leak. */
  async rotate(actor: Actor, { only, dropOld = false }: SigningRotation): Promise<RotatedKeys> {
    const author = { ...actor, workspace: INSTANCE_CHAIN };
    // Nothing is rotated unless the author still may, and the record of it can be written.
    await this.changes.writeAcross(author, async () => ({ unchanged: undefined }));
    const rotations: Record<SigningPurpose, () => Promise<RotatedKey>> = {
      access_tokens: () => this.tokenKeys.rotate(dropOld),
      identity_assertions: () => this.rpc.call('executor.rotateIdentityKey', { dropOld }),
      audit: () => this.rpc.call('audit.rotateKey', {}),
    };
    const keys: RotatedKeys['keys'] = [];
    const failures: string[] = [];
    for (const purpose of signingPurposeSchema.options.filter((each) => only?.includes(each) ?? true)) {
      try {
        keys.push({ purpose, ...(await rotations[purpose]()) });
      } catch (error) {
        failures.push(`The key for ${purpose} could not be rotated. ${asToolgateError(error).message}`);
      }
    }
    const subject = keys.map(({ purpose }) => purpose).join(', ');
    if (subject) {
      const written = { value: undefined, change: {}, action: ROTATED, subject, details: { keys, dropOld } };
      await this.changes.writeAcross(author, async () => written);
    }
    if (failures.length === 0) return { keys };
    throw new ToolgateError('unavailable', [...failures, `Rotated: ${subject || 'none'}.`].join(' '));
  }
}
