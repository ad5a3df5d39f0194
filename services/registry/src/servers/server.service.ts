import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { EditPreview } from '#admin/connection.schema';
import type { ProgramInput, ProgramView } from '#admin/hosted.schema';
import type { NewServer, ServerPatch, ServerView } from '#admin/server.schema';
import { authModeOf, isPerPerson, usesUserToken } from '#auth/auth-modes';
import { ToolgateError } from '#contracts/errors';
import { audienceOf } from '#contracts/identity-assertions';
import type { JsonObject } from '#contracts/json';
import type { Page } from '#contracts/page';
import { connectionSchema } from '#contracts/state';
import { toolShownAs } from '#contracts/tool-shape';
import { Settings } from '#infrastructure/settings';
import { shownNameError } from '#policy/listed-targets';
import { showKeys, showTarget } from '#policy/written-target';
import { type Actor, forbidden } from '../access/actor.js';
import { certificateView, clientKeyView, withCertificate } from '../connections/client-proof.js';
import { ConnectionService } from '../connections/connection.service.js';
import { planCredentials } from '../connections/credential-plan.js';
import { assertionView } from '../connections/identity-assertion.js';
import { LossService } from '../connections/loss.service.js';
import { HostingService } from '../hosting/hosting.service.js';
import { programDetails, programView } from '../hosting/program-view.js';
import type { Condition } from '../status/status-of.js';
import { StatusService } from '../status/status.service.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

@Injectable()
export class ServerService {
  constructor(
    private readonly connections: ConnectionService,
    private readonly statuses: StatusService,
    private readonly losses: LossService,
    private readonly hosting: HostingService,
    private readonly settings: Settings,
  ) {}

  async list(actor: Actor, query: PageQuery): Promise<Page<ServerView>> {
    const page = await this.connections.list(actor, 'server', query);
    return { ...page, items: await this.toViews(actor, page.items) };
  }

  async get(actor: Actor, label: string): Promise<ServerView> {
    return this.toView(actor, await this.find(actor, label));
  }

  find(actor: Actor, label: string): Promise<ConnectionEntity> {
    return this.connections.find(actor, 'server', label);
  }

  async create(actor: Actor, input: NewServer): Promise<ServerView> {
    if (input.command) return this.toView(actor, await this.hosting.create(actor, input, vet));
    const { url, auth, clientCertificate, personal, label, ...settings } = input;
    if (!url)
      throw new ToolgateError('invalid_request', 'url: is required, or a command for a hosted server');
    const naming = { name: settings.name ?? label ?? new URL(url).hostname, label, personal };
    const plan = withCertificate(planCredentials({ url, auth }), clientCertificate);
    const draft = { plan, settings: stored(remoteOnly(settings)), vet };
    return this.toView(actor, await this.connections.create(actor, naming, draft));
  }

  async update(actor: Actor, label: string, patch: ServerPatch): Promise<ServerView> {
    const planned = await this.find(actor, label);
    for (const name of patch.allowedTools ?? []) {
      const tool = toolShownAs(planned, name);
      if (tool && !patch.allowedTools!.includes(tool) && !planned.allowedTools?.includes(name))
        throw shownNameError('allowedTools', name, tool);
    }
    if (planned.program) return this.toView(actor, await this.hosting.update(actor, planned, patch, vet));
    const { url, auth, clientCertificate, ...settings } = remoteOnly(patch);
    // A server whose URL was its only secret is mended by a new URL.
    const isMended = auth !== undefined || (url !== undefined && planned.droppedAuth?.authType === 'none');
    const draft = {
      plan: withCertificate(planCredentials({ url, auth }, planned), clientCertificate, planned),
      settings: { ...stored(settings), ...(isMended && { droppedAuth: null }) },
      vet,
    };
    return this.toView(actor, await this.connections.update(actor, planned, draft));
  }

  async preview(actor: Actor, label: string, patch: ServerPatch): Promise<EditPreview> {
    const server = await this.find(actor, label);
    if (server.program) return this.hosting.preview(actor, server, patch);
    const plan = planCredentials(remoteOnly(patch), server);
    return this.losses.preview(server, withCertificate(plan, patch.clientCertificate, server));
  }

  async upgrade(actor: Actor, label: string): Promise<ServerView> {
    return this.toView(actor, await this.hosting.upgrade(actor, await this.find(actor, label)));
  }

  async remove(actor: Actor, label: string): Promise<void> {
    const server = await this.find(actor, label);
    await (server.program
      ? this.hosting.remove(actor, server)
      : this.connections.remove(actor, 'server', server.id));
  }

  private async toView(actor: Actor, connection: ConnectionEntity): Promise<ServerView> {
    return (await this.toViews(actor, [connection]))[0]!;
  }

  private async toViews(actor: Actor, connections: ConnectionEntity[]): Promise<ServerView[]> {
    const hiding = await this.connections.idsHidingShared(actor, connections);
    const conditionOf = await this.statuses.read(actor, connections);
    return connections.map((connection) => ({
      ...settingsOf(connection),
      ...programView(connection.program),
      clientKey: clientKeyView(connection, this.settings.TOOLGATE_EDGE_URL),
      hidesShared: hiding.has(connection.id),
      identityAssertion: assertionView(this.settings, connection, audienceOf(connection)),
      ...conditionOf(connection),
    }));
  }
}

/** Empty ones pass, since that is how a remote server is shown. */
function remoteOnly<Given extends ProgramInput>(given: Given): Omit<Given, keyof ProgramInput> {
  const { command, args, env, allowedHosts, mounts, ...others } = given;
  const [name] =
    Object.entries({ command, args, env, allowedHosts, mounts }).find(
      ([, value = []]) => Object.keys(value).length > 0,
    ) ?? [];
  if (name)
    throw new ToolgateError(
      'invalid_request',
      `${name}: this is for a hosted server, which has no url. One server cannot be both, or turn into the other: add another.`,
    );
  return others;
}

/** The state has null for no headers, which a replica of an earlier release can read. */
function stored<Given extends Pick<ServerPatch, 'headers'>>(settings: Given): Given {
  return settings.headers && Object.keys(settings.headers).length === 0
    ? { ...settings, headers: null }
    : settings;
}

async function vet(manager: EntityManager, connection: ConnectionEntity): Promise<JsonObject> {
  await checkPersonalAuth(manager, connection);
  const twice = Object.keys(connection.headers ?? {}).find((name) =>
    connection.authHeaderNames.includes(name.toLowerCase()),
  );
  if (twice)
    throw new ToolgateError('invalid_request', `headers: "${twice}" is among the headers in auth too.`);
  const {
    createdAt,
    risks,
    formerRisks,
    labels,
    unconfirmedLabels,
    droppedAuth,
    stopReason,
    shapedTools,
    ...details
  } = settingsOf(connection);
  return connection.program ? { ...details, ...programDetails(connection.program) } : details;
}

async function checkPersonalAuth(manager: EntityManager, connection: ConnectionEntity): Promise<void> {
  if (isPerPerson(connection) && connection.sessionMode === 'shared') {
    throw new ToolgateError(
      'invalid_request',
      'sessionMode: people with credentials of their own cannot share a session.',
    );
  }
  if (!usesUserToken(connection) || !connection.enabled) return;
  const { origin } = new URL(connection.url);
  const { tokenForwardingOrigins } = await manager.findOneByOrFail(WorkspaceEntity, {
    id: connection.workspace,
  });
  if (!tokenForwardingOrigins.includes(origin)) {
    throw forbidden(
      `People's tokens go only to listed origins. An admin must add ${origin} to the workspace's tokenForwardingOrigins.`,
    );
  }
}

function settingsOf(
  connection: ConnectionEntity,
): Omit<ServerView, keyof Condition | keyof ProgramView | 'hidesShared' | 'clientKey' | 'identityAssertion'> {
  const { droppedAuth: dropped } = connection;
  const { workspace, kind, ownerId, scopeChangedAt, program, toolShapes, listedOperations, ...own } =
    connectionSchema.parse(connection);
  const { urlSecretId, authSecretId, authGrant, authType, oauth, riskClasses, formerRiskClasses, ...shown } =
    own;

  return {
    ...shown,
    url: program ? null : shown.url,
    headers: shown.headers ?? {},
    assertIdentity: shown.assertIdentity ?? false,
    personal: ownerId !== null,
    stopReason: connection.stop?.reason ?? null,
    auth: { type: authType, ...authModeOf(connection).show(connection) },
    clientCertificate: certificateView(connection),
    droppedAuth: dropped && {
      type: dropped.authType,
      ...authModeOf(dropped).show({ ...dropped, authSecretId: null }),
    },
    risks: showKeys(riskClasses, connection.label),
    formerRisks: showKeys(formerRiskClasses, connection.label),
    labels: showKeys(shown.labels ?? {}, connection.label),
    unconfirmedLabels: (shown.unconfirmedLabels ?? []).map((key) => showTarget(key, connection.label)),
    shapedTools: Object.keys(toolShapes ?? {}),
    createdAt: connection.createdAt.toISOString(),
  };
}
