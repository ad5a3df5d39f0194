import { Body, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type CreatedWebhook,
  createdWebhookSchema,
  type NewWebhook,
  newWebhookSchema,
  type WebhookPatch,
  webhookPatchSchema,
  type WebhookView,
  webhookViewSchema,
} from '#admin/webhook.schema';
import { type Delivery, deliverySchema } from '#contracts/decisions';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { WebhookService } from './webhook.service.js';

@WorkspaceRoutes('webhooks')
export class WebhookController {
  constructor(private readonly webhooks: WebhookService) {}

  @Get()
  @Operation('admin', 'List webhooks, each with its status', pageOf(webhookViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<WebhookView>> {
    return this.webhooks.list(actor, query);
  }

  @Post()
  @Operation('admin', 'Add a webhook', createdWebhookSchema, 201)
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newWebhookSchema }) input: NewWebhook,
  ): Promise<CreatedWebhook> {
    return this.webhooks.create(actor, input);
  }

  @Get(':id')
  @Operation('admin', 'Get a webhook', webhookViewSchema)
  get(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<WebhookView> {
    return this.webhooks.get(actor, id);
  }

  @Patch(':id')
  @Operation('admin', "Change a webhook's name, events or format", webhookViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
    @Body({ schema: webhookPatchSchema }) patch: WebhookPatch,
  ): Promise<WebhookView> {
    return this.webhooks.update(actor, id, patch);
  }

  @Post(':id/test')
  @Operation('admin', 'Send a test event once, and tell how that went', deliverySchema)
  test(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<Delivery> {
    return this.webhooks.test(actor, id);
  }

  @Delete(':id')
  @Operation('admin', 'Remove a webhook')
  remove(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.webhooks.remove(actor, id);
  }

  @Get(':id/deliveries')
  @Operation('admin', "List a webhook's latest 100 deliveries", pageOf(deliverySchema))
  deliveries(
    @CurrentActor() actor: Actor,
    @Param('id', { schema: idSchema }) id: string,
  ): Promise<Page<Delivery>> {
    return this.webhooks.deliveries(actor, id);
  }
}
