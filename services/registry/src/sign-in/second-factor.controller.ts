import { Body, Controller, Delete, Header, Param, Post } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import {
  type Confirmation,
  confirmationSchema,
  type NewSecondFactor,
  newSecondFactorSchema,
  type Proof,
  proofSchema,
  type RecoveryCodes,
  recoveryCodesSchema,
  type SecondFactorSetup,
  secondFactorSetupSchema,
} from '#admin/sign-in.schema';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation } from '../http/operation-decorator.js';
import { SecondFactorService } from './second-factor.service.js';

@Controller(API)
export class SecondFactorController {
  constructor(private readonly factors: SecondFactorService) {}

  @Post('session/second-factor')
  @Header('cache-control', 'no-store')
  @Operation(
    'signed_in',
    'Get a secret for your authenticator app. It counts once you confirm it',
    secondFactorSetupSchema,
  )
  begin(
    @CurrentActor() actor: Actor,
    @Body({ schema: newSecondFactorSchema }) { password }: NewSecondFactor,
  ): Promise<SecondFactorSetup> {
    return this.factors.begin(actor, password);
  }

  @Post('session/second-factor/confirm')
  @Header('cache-control', 'no-store')
  @Operation(
    'signed_in',
    'Confirm your second factor by a code, which ends your other sessions',
    recoveryCodesSchema,
  )
  confirm(
    @CurrentActor() actor: Actor,
    @Body({ schema: confirmationSchema }) { code }: Confirmation,
  ): Promise<RecoveryCodes> {
    return this.factors.confirm(actor, code);
  }

  @Post('session/second-factor/recovery-codes')
  @Header('cache-control', 'no-store')
  @Operation('signed_in', 'Replace your recovery codes', recoveryCodesSchema)
  replaceRecoveryCodes(
    @CurrentActor() actor: Actor,
    @Body({ schema: proofSchema }) proof: Proof,
  ): Promise<RecoveryCodes> {
    return this.factors.replaceRecoveryCodes(actor, proof);
  }

  @Delete('session/second-factor')
  @Operation('signed_in', 'Remove your second factor, which ends your other sessions')
  remove(@CurrentActor() actor: Actor, @Body({ schema: proofSchema }) proof: Proof): Promise<void> {
    return this.factors.remove(actor, proof);
  }

  @Delete('workspaces/:workspace/people/:person/second-factor')
  @ApiParam({ name: 'workspace', type: String })
  @Operation('operator', "Remove a person's lost second factor, for all their workspaces, and sign them out")
  reset(@CurrentActor() actor: Actor, @Param('person') person: string): Promise<void> {
    return this.factors.reset(actor, person);
  }
}
