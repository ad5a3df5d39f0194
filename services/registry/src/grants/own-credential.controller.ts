import { Body, Delete, Get, Param, Put } from '@nestjs/common';
import {
  type OwnCredentialInput,
  ownCredentialInputSchema,
  type OwnCredentialView,
  ownCredentialViewSchema,
} from '#admin/own-credential.schema';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { OwnCredentialService } from './own-credential.service.js';

@WorkspaceRoutes('servers/:label/credential')
export class OwnCredentialController {
  constructor(private readonly credentials: OwnCredentialService) {}

  @Get()
  @Operation('member', 'See whether you have entered a token of your own', ownCredentialViewSchema)
  view(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<OwnCredentialView> {
    return this.credentials.view(actor, label);
  }

  @Put()
  @Operation('member', 'Enter your own token, in place of any earlier one', ownCredentialViewSchema)
  enter(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: ownCredentialInputSchema }) input: OwnCredentialInput,
  ): Promise<OwnCredentialView> {
    return this.credentials.enter(actor, label, input);
  }

  @Delete()
  @Operation('member', 'Remove your own token')
  remove(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<void> {
    return this.credentials.remove(actor, label);
  }
}

@WorkspaceRoutes('accounts/:label/credential')
export class AccountOwnCredentialController extends OwnCredentialController {}
