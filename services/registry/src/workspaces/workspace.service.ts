import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { NewWorkspace, WorkspacePatch, WorkspaceView } from '#admin/workspace.schema';
import { ToolgateError } from '#contracts/errors';
import { ANY_HOST } from '#contracts/host-patterns';
import { DEFAULT_QUIET_SECONDS } from '#contracts/marks';
import type { Page } from '#contracts/page';
import { connectionSchema, workspaceSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import type { Author } from '../changes/author.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
import { groupNames } from '../tables/group.entity.js';
import { hostsInspectingAll } from '../tables/inspection-views.js';
import { actionAfter, pauseAfter, pauseView } from '../tables/pauses.js';
import { findOrRefuse, findPage } from '../tables/queries.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';
import { builtInConnection } from './built-in-connection.js';

@Injectable()
export class WorkspaceService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly changes: ChangeLog,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.create({ name: 'toolgate' }, { id: 'default' }).catch((error: ToolgateError) => {
      if (error.code !== 'conflict') throw error;
    });
  }

  list(query: PageQuery): Promise<Page<WorkspaceView>> {
    return this.database.acrossWorkspaces(async (manager) => {
      const page = await findPage(manager, WorkspaceEntity, {}, query);
      const items: WorkspaceView[] = [];
      for (const workspace of page.items) items.push(await toView(manager, workspace));
      return { ...page, items };
    });
  }

  get(id: string): Promise<WorkspaceView> {
    return this.database.inWorkspace(id, async (manager) =>
      toView(manager, await findWorkspace(manager, id)),
    );
  }

  create(
    author: Omit<Author, 'workspace'>,
    { id, paused, pauseReason, ...settings }: NewWorkspace,
  ): Promise<WorkspaceView> {
    return this.changes.write({ ...author, workspace: id }, async (manager) => {
      if (await manager.existsBy(WorkspaceEntity, { id })) {
        throw new ToolgateError('conflict', `The workspace "${id}" already exists.`);
      }
      const workspace = manager.create(WorkspaceEntity, {
        id,
        name: id,
        defaultEffect: 'review',
        auditArguments: false,
        auditResults: null,
        sharePersonalArguments: false,
        requireSecondFactor: false,
        tokenForwardingOrigins: [],
        markQuietSeconds: null,
        pause: pauseAfter(null, { paused, pauseReason }),
        personalConnections: 'everyone',
        personalGroupIds: [],
        personalHosts: [ANY_HOST],
        ...(await stored(manager, id, settings)),
      });
      const written = await save(manager, workspace, 'workspace.created');
      const connections = [connectionSchema.parse(await manager.save(builtInConnection(manager, id)))];
      return { ...written, change: { ...written.change, connections } };
    });
  }

  update(actor: Actor, { paused, pauseReason, ...patch }: WorkspacePatch): Promise<WorkspaceView> {
    return this.changes.write(actor, async (manager) => {
      const workspace = Object.assign(
        await findWorkspace(manager, actor.workspace),
        await stored(manager, actor.workspace, patch),
      );
      const { pause } = workspace;
      workspace.pause = pauseAfter(pause, { paused, pauseReason });
      return save(manager, workspace, actionAfter('workspace.updated', pause, workspace.pause));
    });
  }
}

function findWorkspace(manager: EntityManager, id: string): Promise<WorkspaceEntity> {
  return findOrRefuse(manager, WorkspaceEntity, { id }, `workspace "${id}"`);
}

async function stored(
  manager: EntityManager,
  id: string,
  { personalGroups, auditResults, ...given }: WorkspacePatch,
): Promise<Partial<WorkspaceEntity>> {
  // The state has null while it is off, which a replica of an earlier release can read.
  const settings = auditResults === undefined ? given : { ...given, auditResults: auditResults || null };
  if (settings.markQuietSeconds === DEFAULT_QUIET_SECONDS)
    Object.assign(settings, { markQuietSeconds: null });
  if (!personalGroups) return settings;
  return { ...settings, personalGroupIds: await groupNames.idsOf(manager, id, personalGroups) };
}

async function save(
  manager: EntityManager,
  workspace: WorkspaceEntity,
  action: string,
): Promise<Written<WorkspaceView>> {
  const value = await toView(manager, await manager.save(workspace));
  return {
    value,
    change: { workspaces: [workspaceSchema.parse(workspace)] },
    action,
    subject: value.id,
    details: value,
  };
}

async function toView(manager: EntityManager, workspace: WorkspaceEntity): Promise<WorkspaceView> {
  const { personalConnections, personalGroupIds, personalHosts } = workspace;
  const { pause, ...settings } = workspaceSchema.parse(workspace);
  return {
    ...settings,
    auditResults: settings.auditResults ?? false,
    ...pauseView(pause),
    markQuietSeconds: settings.markQuietSeconds ?? DEFAULT_QUIET_SECONDS,
    name: workspace.name,
    requireSecondFactor: workspace.requireSecondFactor,
    personalConnections,
    personalGroups: (await groupNames.lookUp(manager, personalGroupIds)).all(personalGroupIds),
    personalHosts,
    personalCallsSentTo: await hostsInspectingAll(manager, workspace.id),
    createdAt: workspace.createdAt.toISOString(),
  };
}
