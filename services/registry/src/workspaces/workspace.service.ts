import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { PageQuery } from '#admin/common.schema';
import type { NewWorkspace, WorkspacePatch, WorkspaceView } from '#admin/workspace.schema';
import { ToolgateError } from '#contracts/errors';
import type { Page } from '#contracts/page';
import { connectionSchema, workspaceSchema } from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import type { Actor } from '../access/actor.js';
import { ChangeLog, type Written } from '../changes/change-log.js';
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
    await this.create('toolgate', { id: 'default' }).catch((error: ToolgateError) => {
      if (error.code !== 'conflict') throw error;
    });
  }

  async list(query: PageQuery): Promise<Page<WorkspaceView>> {
    const page = await this.database.acrossWorkspaces((manager) =>
      findPage(manager, WorkspaceEntity, {}, query),
    );
    return { ...page, items: page.items.map(toView) };
  }

  async get(id: string): Promise<WorkspaceView> {
    return toView(await this.database.inWorkspace(id, (manager) => findWorkspace(manager, id)));
  }

  create(authorName: string, { id, paused, pauseReason, ...settings }: NewWorkspace): Promise<WorkspaceView> {
    return this.changes.write({ workspace: id, name: authorName }, async (manager) => {
      if (await manager.existsBy(WorkspaceEntity, { id })) {
        throw new ToolgateError('conflict', `The workspace "${id}" already exists.`);
      }
      const workspace = manager.create(WorkspaceEntity, {
        id,
        name: id,
        defaultEffect: 'review',
        auditArguments: false,
        sharePersonalArguments: false,
        tokenForwardingOrigins: [],
        pause: pauseAfter(null, { paused, pauseReason }),
        ...settings,
      });
      const written = await save(manager, workspace, 'workspace.created');
      const connections = [connectionSchema.parse(await manager.save(builtInConnection(manager, id)))];
      return { ...written, change: { ...written.change, connections } };
    });
  }

  update(actor: Actor, { paused, pauseReason, ...patch }: WorkspacePatch): Promise<WorkspaceView> {
    return this.changes.write(actor, async (manager) => {
      const workspace = Object.assign(await findWorkspace(manager, actor.workspace), patch);
      const { pause } = workspace;
      workspace.pause = pauseAfter(pause, { paused, pauseReason });
      return save(manager, workspace, actionAfter('workspace.updated', pause, workspace.pause));
    });
  }
}

function findWorkspace(manager: EntityManager, id: string): Promise<WorkspaceEntity> {
  return findOrRefuse(manager, WorkspaceEntity, { id }, `workspace "${id}"`);
}

async function save(
  manager: EntityManager,
  workspace: WorkspaceEntity,
  action: string,
): Promise<Written<WorkspaceView>> {
  const value = toView(await manager.save(workspace));
  return {
    value,
    change: { workspaces: [workspaceSchema.parse(workspace)] },
    action,
    subject: value.id,
    details: value,
  };
}

function toView(workspace: WorkspaceEntity): WorkspaceView {
  const { pause, ...settings } = workspaceSchema.parse(workspace);
  return {
    ...settings,
    ...pauseView(pause),
    name: workspace.name,
    createdAt: workspace.createdAt.toISOString(),
  };
}
