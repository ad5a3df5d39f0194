import { Body, Delete, Get, Param, Patch, Post, Query, Req, type StreamableFile } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type EditPreview,
  editPreviewSchema,
  type RiskPatch,
  riskPatchSchema,
  type SignIn,
  signInSchema,
} from '#admin/connection.schema';
import {
  type AcceptChanges,
  acceptChangesRequestSchema,
  catalogueViewSchema,
  changeViewSchema,
  type NewServer,
  newServerSchema,
  type ServerPatch,
  serverPatchSchema,
  type ServerView,
  serverViewSchema,
} from '#admin/server.schema';
import { type LogQuery, logQuerySchema, type ServerLog, serverLogSchema } from '#admin/hosted.schema';
import { type LabelPatch, labelPatchSchema } from '#admin/mark.schema';
import type { Page } from '#contracts/page';
import { callerHeaders } from '#contracts/platform-api';
import type { Actor } from '../access/actor.js';
import { CatalogueService } from '../catalogues/catalogue.service.js';
import { ConnectionService } from '../connections/connection.service.js';
import { LabelService } from '../connections/label.service.js';
import { LossService } from '../connections/loss.service.js';
import { RiskService } from '../connections/risk.service.js';
import { HostingService } from '../hosting/hosting.service.js';
import { RunnerService } from '../hosting/runner.service.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { refuseStopped } from '../tables/connection-queries.js';
import { ServerService } from './server.service.js';

/** Managers manage the shared servers, and everybody their personal ones. */
@WorkspaceRoutes('servers')
export class ServerController {
  constructor(
    private readonly servers: ServerService,
    private readonly connections: ConnectionService,
    private readonly risks: RiskService,
    private readonly labels: LabelService,
    private readonly losses: LossService,
    private readonly catalogues: CatalogueService,
    private readonly runners: RunnerService,
    private readonly hosting: HostingService,
  ) {}

  @Get()
  @Operation('member', 'List servers', pageOf(serverViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<ServerView>> {
    return this.servers.list(actor, query);
  }

  @Post()
  @Operation('member', 'Register a server by its url, or host one by its command', serverViewSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newServerSchema }) input: NewServer,
  ): Promise<ServerView> {
    return this.servers.create(actor, input);
  }

  @Get(':label')
  @Operation('member', 'Get a server', serverViewSchema)
  get(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<ServerView> {
    return this.servers.get(actor, label);
  }

  @Patch(':label')
  @Operation('member', 'Change a server; a missing or blank token keeps the stored one', serverViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: serverPatchSchema }) patch: ServerPatch,
  ): Promise<ServerView> {
    return this.servers.update(actor, label, patch);
  }

  @Post(':label/preview')
  @Operation('member', 'Say what a change to a server would end, without making it', editPreviewSchema)
  preview(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: serverPatchSchema }) patch: ServerPatch,
  ): Promise<EditPreview> {
    return this.servers.preview(actor, label, patch);
  }

  @Get(':label/sign-ins')
  @Operation('member', 'List who has connected a server', pageOf(signInSchema))
  async signIns(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<Page<SignIn>> {
    return this.losses.signIns(await this.connections.find(actor, 'server', label));
  }

  @Delete(':label')
  @Operation('member', 'Remove a server with its tools, grants, rules and secrets')
  remove(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<void> {
    return this.servers.remove(actor, label);
  }

  @Post(':label/discover')
  @Operation('member', 'Connect to a server now and list what it offers', catalogueViewSchema)
  async discover(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Req() { headers }: FastifyRequest,
  ): Promise<StreamableFile> {
    const userToken = headers[callerHeaders.userToken] as string | undefined;
    const server = await this.servers.find(actor, label);
    refuseStopped(server);
    return this.catalogues.discover(actor, server, userToken);
  }

  @Get(':label/logs')
  @Operation('admin', "Get a hosted server's log, and the hosts that it was refused", serverLogSchema)
  async logs(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Query({ schema: logQuerySchema }) query: LogQuery,
  ): Promise<ServerLog> {
    return this.runners.log(actor, await this.servers.find(actor, label), query);
  }

  @Post(':label/upgrade')
  @Operation(
    'admin',
    "Have a hosted server's package installed anew, at the latest version that its arguments allow",
    serverViewSchema,
  )
  upgrade(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<ServerView> {
    return this.servers.upgrade(actor, label);
  }

  @Delete(':label/homes')
  @Operation('admin', "Stop a hosted server's processes, and empty the homes of all its callers")
  emptyHomes(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<void> {
    return this.hosting.emptyHomes(actor, label);
  }

  @Patch(':label/risks')
  @Operation('member', 'Set the risk class of some tools; null takes it away')
  setRisks(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: riskPatchSchema }) risks: RiskPatch,
  ): Promise<void> {
    return this.risks.set(actor, 'server', label, risks);
  }

  @Patch(':label/labels')
  @Operation('member', 'Set the labels of some tools, or with "*" of all; null takes them away')
  setLabels(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: labelPatchSchema }) labels: LabelPatch,
  ): Promise<void> {
    return this.labels.set(actor, 'server', label, labels);
  }

  @Get(':label/changes')
  @Operation('member', 'List the new and changed tools that wait to be accepted', pageOf(changeViewSchema))
  async listChanges(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<StreamableFile> {
    return this.catalogues.listChanges(await this.servers.find(actor, label));
  }

  @Post(':label/changes/accept')
  @Operation('member', 'Accept new and changed tools')
  async acceptChanges(
    @CurrentActor() actor: Actor,
    @Param('label') label: string,
    @Body({ schema: acceptChangesRequestSchema }) input: AcceptChanges,
  ): Promise<void> {
    return this.catalogues.acceptChanges(actor, await this.servers.find(actor, label), input);
  }

  @Get(':label/catalogue')
  @Operation('member', "Get a server's stored catalogue", catalogueViewSchema)
  async catalogue(@CurrentActor() actor: Actor, @Param('label') label: string): Promise<StreamableFile> {
    return this.catalogues.read(actor, await this.servers.find(actor, label));
  }
}
