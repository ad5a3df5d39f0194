import { Body, Controller, Post } from '@nestjs/common';
import {
  type RotatedKeys,
  rotatedKeysSchema,
  type SigningRotation,
  signingRotationSchema,
} from '#admin/signing-key.schema';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation } from '../http/operation-decorator.js';
import { SigningKeyService } from './signing-key.service.js';

@Controller(`${API}/signing-keys`)
export class SigningKeyController {
  constructor(private readonly keys: SigningKeyService) {}

  @Post('rotate')
  @Operation('operator', "Rotate Toolgate's own signing keys", rotatedKeysSchema)
  rotate(
    @CurrentActor() actor: Actor,
    @Body({ schema: signingRotationSchema }) input: SigningRotation,
  ): Promise<RotatedKeys> {
    return this.keys.rotate(actor, input);
  }
}
