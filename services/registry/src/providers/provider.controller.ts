import { Body, Controller, Delete, Get, Param, Post, Put, Query, type StreamableFile } from '@nestjs/common';
import { pageOf } from '#admin/common.schema';
import {
  type DefinitionQuery,
  definitionQuerySchema,
  importResultSchema,
  type ProviderAccount,
  providerAccountSchema,
  providerChangeSchema,
  providerImportSchema,
  type ProviderSummary,
  providerSummarySchema,
  type RemoveQuery,
  removeQuerySchema,
  type ReplaceQuery,
  replaceQuerySchema,
} from '#admin/provider.schema';
import { type AcceptChanges, acceptChangesRequestSchema } from '#admin/server.schema';
import { objectPieces, type Pieces } from '#contracts/large-json/join-json';
import type { Page } from '#contracts/page';
import { definitionFieldsSchema, providerSchema } from '#contracts/provider';
import { NO_SHARE } from '#infrastructure/fair-limiter';
import type { Actor } from '../access/actor.js';
import { jsonStream } from '../catalogues/json-stream.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { changePage, changePieces } from './change-view.js';
import { DocumentReader } from './document-reader.js';
import { ImportService } from './import.service.js';
import { definitionPieces, type PackedDefinition } from './packed-definition.js';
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
    private readonly imports: ImportService,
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
  @Operation('admin', 'Add a provider', definitionFieldsSchema, 201)
  async create(
    @CurrentActor() actor: Actor,
    @Body({ schema: providerSchema }) body: object,
    @Query({ schema: definitionQuerySchema }) query: DefinitionQuery,
  ): Promise<StreamableFile> {
    const given = await this.documents.read(actor, 'definition', body);
    await this.providers.create(actor, given);
    return jsonStream(piecesOf(given, query), NO_SHARE);
  }

  @Post('import')
  @Operation('admin', 'Add a provider from an OpenAPI document, or import one again', importResultSchema, 201)
  async import(
    @CurrentActor() actor: Actor,
    @Body({ schema: providerImportSchema }) body: object,
    @Query({ schema: definitionQuerySchema }) query: DefinitionQuery,
  ): Promise<StreamableFile> {
    const read = await this.documents.read(actor, 'import', body, this.imports.outside(actor));
    const { proposed, changes, ...outcome } = await (read.dryRun
      ? this.imports.preview(actor, read)
      : this.imports.import(actor, read));
    const large = { provider: piecesOf(proposed, query), changes: changePieces(changes) };
    return jsonStream(objectPieces({ ...read.report, ...outcome }, large), NO_SHARE);
  }

  @Get(':id')
  @Operation('member', "Get a provider's whole definition", definitionFieldsSchema)
  async get(
    @CurrentActor() actor: Actor,
    @Param('id') id: string,
    @Query({ schema: definitionQuerySchema }) { operations }: DefinitionQuery,
  ): Promise<StreamableFile> {
    return jsonStream(await this.providers.get(actor, id, operations !== 'false'), NO_SHARE);
  }

  @Get(':id/changes')
  @Operation(
    'member',
    'List the changes of a new import that wait to be accepted',
    pageOf(providerChangeSchema),
  )
  async listChanges(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<StreamableFile> {
    return changePage(await this.imports.listChanges(actor, id));
  }

  @Post(':id/changes/accept')
  @Operation('admin', 'Accept changes of a new import')
  async acceptChanges(
    @CurrentActor() actor: Actor,
    @Param('id') id: string,
    @Body({ schema: acceptChangesRequestSchema }) { ids }: AcceptChanges,
    @Query({ schema: replaceQuerySchema }) { force }: ReplaceQuery,
  ): Promise<void> {
    return this.imports.accept(actor, id, ids, force === 'true');
  }

  @Get(':id/accounts')
  @Operation('admin', "List a provider's accounts, personal ones too", pageOf(providerAccountSchema))
  accounts(@CurrentActor() actor: Actor, @Param('id') id: string): Promise<Page<ProviderAccount>> {
    return this.providers.accounts(actor, id);
  }

  @Put(':id')
  @Operation('admin', "Replace one of the workspace's own providers", definitionFieldsSchema)
  async replace(
    @CurrentActor() actor: Actor,
    @Param('id') id: string,
    @Body({ schema: providerSchema }) body: object,
    @Query({ schema: replaceQuerySchema.extend(definitionQuerySchema.shape) })
    query: ReplaceQuery & DefinitionQuery,
  ): Promise<StreamableFile> {
    const given = await this.documents.read(actor, 'definition', body);
    await this.providers.replace(actor, id, given, query.force === 'true');
    return jsonStream(piecesOf(given, query), NO_SHARE);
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

function piecesOf({ provider, operations }: PackedDefinition, query: DefinitionQuery): Pieces {
  return definitionPieces(provider, (key) =>
    query.operations === 'false' ? undefined : operations.get(key)?.json,
  );
}
