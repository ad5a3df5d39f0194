import { Injectable } from '@nestjs/common';
import type { LabelPatch } from '#admin/mark.schema';
import { ToolgateError } from '#contracts/errors';
import { EVERY_TARGET, unionOf } from '#contracts/marks';
import { type ConnectionKind, connectionSchema } from '#contracts/state';
import { checkLabels, isResourceKey } from '#policy/labels';
import { readLabelled } from '#policy/written-target';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { findManagedConnection } from '../tables/connection-queries.js';
import { TargetService } from '../targets/target.service.js';
import { contextOf } from '../targets/written-targets.js';
import { ConnectionService } from './connection.service.js';

const MAX_ENTRIES = 10_000;
/** Each read of a resource is matched against all of these. */
const MAX_RESOURCES = 200;
const MAX_LABELS = 32;

/** Sets the labels of a server's tools, prompts and resources, and of an account's scopes. */
@Injectable()
export class LabelService {
  constructor(
    private readonly changes: ChangeLog,
    private readonly connections: ConnectionService,
    private readonly targets: TargetService,
  ) {}

  async set(actor: Actor, kind: ConnectionKind, label: string, patch: LabelPatch): Promise<void> {
    const found = await this.connections.find(actor, kind, label);
    checkLabels(unionOf(...Object.values(patch).filter((labels) => labels !== null)));
    const labelled = Object.keys(patch).filter((name) => name !== EVERY_TARGET && patch[name]?.length);
    if (found.kind === 'server') await this.targets.checkClassed(found, labelled);

    return this.changes.write(actor, async (manager) => {
      const connection = await findManagedConnection(manager, actor, kind, found.id);
      const context = await contextOf(manager, connection);
      const entries = new Map(Object.entries(connection.labels ?? {}));
      const unconfirmed = new Set(connection.unconfirmedLabels);
      for (const [name, labels] of Object.entries(patch)) {
        // An entry can outlast its scope, whose name is then refused. It must still be possible to remove it.
        const stored = [name, `scope:${name}`].find((key) => entries.has(key));
        const key = (!labels?.length && stored) || readLabelled(name, context);
        // An empty entry takes a provider's labels away. Elsewhere it would say nothing.
        const overrides = key.startsWith('scope:') && !connection.ownerId;
        if (labels && (labels.length > 0 || overrides)) entries.set(key, unionOf(labels));
        else entries.delete(key);
        unconfirmed.delete(key);
      }
      checkSize(entries);
      connection.labels = entries.size > 0 ? Object.fromEntries(entries) : null;
      connection.unconfirmedLabels = unconfirmed.size > 0 ? [...unconfirmed] : null;
      await manager.save(connection);
      return {
        value: undefined,
        change: { connections: [connectionSchema.parse(connection)] },
        action: `${kind}.labels_set`,
        subject: connection.label,
        details: { labels: patch },
      };
    });
  }
}

function checkSize(entries: Map<string, string[]>): void {
  const refuse = (what: string): never => {
    throw new ToolgateError('invalid_request', `A server or an account can have ${what}.`);
  };
  if (entries.size > MAX_ENTRIES) refuse(`labels for at most ${MAX_ENTRIES} targets; use "*"`);
  if ([...entries.keys()].filter(isResourceKey).length > MAX_RESOURCES)
    refuse(
      `labels for at most ${MAX_RESOURCES} resources; use a template, such as "resource:file:///hr/{+path}"`,
    );
  if (unionOf(...entries.values()).length > MAX_LABELS) refuse(`at most ${MAX_LABELS} different labels`);
}
