import { Body, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type NewSlackLink,
  newSlackLinkSchema,
  type SlackCode,
  slackCodeSchema,
  type SlackLink,
  slackLinkSchema,
  type SlackManifest,
  slackManifestSchema,
  type SlackSettings,
  slackSettingsSchema,
  type SlackView,
  slackViewSchema,
} from '#admin/slack.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { manifestOf } from './manifest.js';
import { SlackLinkService } from './slack-link.service.js';
import { SlackService } from './slack.service.js';

@WorkspaceRoutes('slack')
export class SlackController {
  constructor(
    private readonly slack: SlackService,
    private readonly links: SlackLinkService,
  ) {}

  @Get()
  @Operation('member', 'Get the set-up for deciding in Slack, with its status', slackViewSchema)
  get(@CurrentActor() actor: Actor): Promise<SlackView> {
    return this.slack.get(actor);
  }

  @Put()
  @Operation('admin', 'Try the tokens and the channel, and save them if they work', slackViewSchema)
  set(
    @CurrentActor() actor: Actor,
    @Body({ schema: slackSettingsSchema }) settings: SlackSettings,
  ): Promise<SlackView> {
    return this.slack.set(actor, settings);
  }

  @Delete()
  @Operation('admin', 'Stop deciding in Slack, and delete the tokens and links')
  remove(@CurrentActor() actor: Actor): Promise<void> {
    return this.slack.remove(actor);
  }

  @Get('manifest')
  @Operation('admin', 'Get the manifest from which Slack creates the app', slackManifestSchema)
  manifest(@CurrentActor() { workspace }: Actor): SlackManifest {
    return { manifest: JSON.stringify(manifestOf(workspace), null, 2) };
  }

  @Get('links')
  @Operation(
    'member',
    'List who is linked to a Slack user; only admins and auditors see those of others',
    pageOf(slackLinkSchema),
  )
  listLinks(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<SlackLink>> {
    return this.links.list(actor, query);
  }

  @Put('links/:person')
  @Operation('admin', 'Let a Slack user decide as a person, on your word', slackLinkSchema)
  link(
    @CurrentActor() actor: Actor,
    @Param('person') person: string,
    @Body({ schema: newSlackLinkSchema }) { userId }: NewSlackLink,
  ): Promise<SlackLink> {
    return this.links.vouch(actor, person, userId);
  }

  @Delete('links/:person')
  @Operation('member', "End your own link, or as an admin anybody's")
  unlink(@CurrentActor() actor: Actor, @Param('person') person: string): Promise<void> {
    return this.links.remove(actor, person);
  }

  @Post('codes')
  @Operation('member', 'Get a command that links the Slack user who sends it to you', slackCodeSchema, 201)
  createCode(@CurrentActor() actor: Actor): Promise<SlackCode> {
    return this.links.issueCode(actor);
  }
}
