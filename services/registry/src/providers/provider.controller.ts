import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { pageOf } from '#admin/common.schema';
import {
  type ImportedProvider,
  importedProviderSchema,
  type ProviderAccount,
  providerAccountSchema,
  providerImportSchema,
  type ProviderSummary,
  providerSummarySchema,
  type RemoveQuery,
  removeQuerySchema,
  type ReplaceQuery,
  replaceQuerySchema,
} from '#admin/provider.schema';
import type { Page } from '#contracts/page';
import { type Provider, providerFieldsSchema, providerSchema } from '#contracts/provider';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { DocumentReader } from './document-reader.js';
import { ProviderService } from './provider.service.js';

@Controller(`${API}/providers`)
export class BuiltInProviderController {
  constructor(private readonly providers: ProviderService) {}

  @Get()
  @Operation('public', 'List the providers that Toolgate ships', pageOf(providerSummarySchema))
  list(): Promise<Page<ProviderSummary>> {
    return this.providers.list();
  }
}

@WorkspaceRoutes('providers')
export class ProviderController {
  constructor(
    private readonly providers: ProviderService,
    private readonly documents: DocumentReader,
  ) {}

  @Get()
  @Operation(
    'member',
    "List the workspace's own providers and those that Toolgate ships",
    pageOf(providerSummarySchema),
  )
  list(@CurrentActor() actor: Actor): Promise<Page<ProviderSummary>> {
    return this.providers.list(actor.workspace);
  }

  @Post()
  @Operation('admin', 'Add a provider', providerFieldsSchema, 201)
  async create(
    @CurrentActor() actor: Actor,
    @Body({ schema: providerSchema }) body: object,
  ): Promise<Provider> {
    return this.providers.create(actor, await this.documents.read(actor, 'definition', body));
  }

  @Post('import')
  @Operation('admin', 'Add a provider from an OpenAPI document', importedProviderSchema, 201)
  async import(
    @CurrentActor() actor: Actor,
    @Body({ schema: providerImportSchema }) body: object,
  ): Promise<ImportedProvider> {
    const { imported, dryRun } = await this.documents.read(actor, 'import', body);
    if (!dryRun) await this.providers.create(actor, imported.provider);
    return imported;
  }

  @Get(':id')
  @Operation('member', "Get a provider's whole definition", providerFieldsSchema)
  get(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<Provider> {
    return this.providers.get(actor, id);
  }

  @Get(':id/accounts')
  @Operation('admin', "List a provider's accounts, personal ones too", pageOf(providerAccountSchema))
  accounts(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<Page<ProviderAccount>> {
    return this.providers.accounts(actor, id);
  }

  @Put(':id')
  @Operation('admin', "Replace one of the workspace's own providers", providerFieldsSchema)
  async replace(
    @CurrentActor() actor: Actor,
    @Param('id') id: string,
    @Body({ schema: providerSchema }) body: object,
    @Query({ schema: replaceQuerySchema }) { force }: ReplaceQuery,
  ): Promise<Provider> {
    const definition = await this.documents.read(actor, 'definition', body);
    return this.providers.replace(actor, id, definition, force === 'true');
  }

  @Delete(':id')
  @Operation('admin', "Remove one of the workspace's own providers")
  remove(
    @CurrentActor() actor: Actor,
    @Param('id') id: string,
    @Query({ schema: removeQuerySchema }) { force }: RemoveQuery,
  ): Promise<void> {
    return this.providers.remove(actor, id, force === 'true');
  }
}
