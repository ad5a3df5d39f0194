import { Body, Delete, Get, Param, Patch, Post, Query, type StreamableFile } from '@nestjs/common';
import {
  type AccountPatch,
  accountPatchSchema,
  type AccountView,
  accountViewSchema,
  type NewAccount,
  newAccountSchema,
  type OperationPage,
  operationPageSchema,
  type OperationQuery,
  operationQuerySchema,
  type ScopeView,
  scopeViewSchema,
} from '#admin/account.schema';
import { pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type EditPreview,
  editPreviewSchema,
  type RiskPatch,
  riskPatchSchema,
  type SignIn,
  signInSchema,
} from '#admin/connection.schema';
import { type LabelPatch, labelPatchSchema } from '#admin/mark.schema';
import { providerChangeSchema, type ReplaceQuery, replaceQuerySchema } from '#admin/provider.schema';
import { type AcceptChanges, acceptChangesRequestSchema } from '#admin/server.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { ConnectionService } from '../connections/connection.service.js';
import { LabelService } from '../connections/label.service.js';
import { LossService } from '../connections/loss.service.js';
import { RiskService } from '../connections/risk.service.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { changePage } from '../providers/change-view.js';
import { ImportService } from '../providers/import.service.js';
import { AccountService } from './account.service.js';
import { OperationService } from './operation.service.js';

/** Managers manage the shared accounts, and everybody their personal ones. */
@WorkspaceRoutes('accounts')
export class AccountController {
  constructor(
    private readonly accounts: AccountService,
    private readonly connections: ConnectionService,
    private readonly risks: RiskService,
    private readonly labels: LabelService,
    private readonly losses: LossService,
    private readonly operations: OperationService,
    private readonly imports: ImportService,
  ) {}

  @Get()
  @Operation('member', 'List accounts', pageOf(accountViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<AccountView>> {
    return this.accounts.list(actor, query);
  }

  @Post()
  @Operation('member', "Add an account at a provider's API", accountViewSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newAccountSchema }) input: NewAccount,
  ): Promise<AccountView> {
    return this.accounts.create(actor, input);
  }

  @Get(':label')
  @Operation('member', 'Get an account', accountViewSchema)
  get(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<AccountView> {
    return this.accounts.get(actor, label);
  }

  @Patch(':label')
  @Operation('member', 'Change an account; a missing or blank secret keeps the stored one', accountViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: accountPatchSchema }) patch: AccountPatch,
  ): Promise<AccountView> {
    return this.accounts.update(actor, label, patch);
  }

  @Post(':label/preview')
  @Operation('member', 'Say what a change to an account would end, without making it', editPreviewSchema)
  preview(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: accountPatchSchema }) patch: AccountPatch,
  ): Promise<EditPreview> {
    return this.accounts.preview(actor, label, patch);
  }

  @Get(':label/sign-ins')
  @Operation('member', 'List who has connected an account', pageOf(signInSchema))
  async signIns(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<Page<SignIn>> {
    return this.losses.signIns(await this.connections.find(actor, 'account', label));
  }

  @Delete(':label')
  @Operation('member', 'Remove an account with its tokens and rules')
  remove(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<void> {
    return this.connections.remove(actor, 'account', label);
  }

  @Get(':label/scopes')
  @Operation('member', "List the scopes that an account's rules can name", pageOf(scopeViewSchema))
  scopes(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<Page<ScopeView>> {
    return this.accounts.scopes(actor, label);
  }

  @Get(':label/operations')
  @Operation('member', "List an account's operations, which are its typed tools", operationPageSchema)
  async listOperations(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Query({ schema: operationQuerySchema }) query: OperationQuery,
  ): Promise<OperationPage> {
    return this.operations.list(await this.connections.find(actor, 'account', label), query);
  }

  @Get(':label/changes')
  @Operation(
    'member',
    "List the changes to an account's provider that wait to be accepted",
    pageOf(providerChangeSchema),
  )
  async listChanges(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<StreamableFile> {
    const { providerId } = await this.connections.find(actor, 'account', label);
    return changePage(await this.imports.listChanges(actor, providerId!));
  }

  @Post(':label/changes/accept')
  @Operation('admin', "Accept changes to an account's provider, for all of its accounts")
  async acceptChanges(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: acceptChangesRequestSchema }) { ids }: AcceptChanges,
    @Query({ schema: replaceQuerySchema }) { force }: ReplaceQuery,
  ): Promise<void> {
    const { providerId } = await this.connections.find(actor, 'account', label);
    return this.imports.accept(actor, providerId!, ids, force === 'true');
  }

  @Patch(':label/risks')
  @Operation('member', "Set the risk class of some scopes; null gives back the provider's")
  setRisks(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: riskPatchSchema }) risks: RiskPatch,
  ): Promise<void> {
    return this.risks.set(actor, 'account', label, risks);
  }

  @Patch(':label/labels')
  @Operation('member', 'Set the labels of some scopes, or with "*" of all; null gives back the provider\'s')
  setLabels(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: labelPatchSchema }) labels: LabelPatch,
  ): Promise<void> {
    return this.labels.set(actor, 'account', label, labels);
  }
}
