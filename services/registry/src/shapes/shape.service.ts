import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ShapeInput, ShapeView } from '#admin/shape.schema';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf, parseJson, sortedJson } from '#contracts/json';
import { exposedName } from '#contracts/names';
import type { Page } from '#contracts/page';
import { type ConnectionKind, connectionSchema } from '#contracts/state';
import { type ToolShape, toolShapeOf } from '#contracts/tool-shape';
import type { Actor } from '../access/actor.js';
import { ChangeLog } from '../changes/change-log.js';
import { ConnectionService } from '../connections/connection.service.js';
import { findManagedConnection } from '../tables/connection-queries.js';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { InspectionEntity } from '../tables/inspection.entity.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { checkNameIsFree, checkShape, checkSize, slipsOf } from './shape-checks.js';
import { type KnownTools, UpstreamTools } from './upstream-tools.js';

export interface ToolAddress {
  kind: ConnectionKind;
  label: string;
  /** The upstream's own name, or the id of the operation. */
  tool: string;
}

/** Keeps how the tools of servers and accounts are shown to models, and their fixed arguments. */
@Injectable()
export class ShapeService {
  constructor(
    private readonly changes: ChangeLog,
    private readonly connections: ConnectionService,
    private readonly upstream: UpstreamTools,
  ) {}

  async list(actor: Actor, kind: ConnectionKind, label: string): Promise<Page<ShapeView>> {
    const connection = await this.connections.find(actor, kind, label);
    const tools = Object.keys(connection.toolShapes ?? {}).sort();
    const known = tools.length > 0 ? await this.upstream.of(actor, connection, tools) : undefined;
    return { items: tools.map((tool) => viewOf(connection, tool, known)), nextCursor: null };
  }

  async get(actor: Actor, { kind, label, tool }: ToolAddress): Promise<ShapeView> {
    const connection = await this.connections.find(actor, kind, label);
    if (!toolShapeOf(connection, tool)) throw noShape(connection, tool);
    return viewOf(connection, tool, await this.upstream.of(actor, connection, [tool]));
  }

  /** It takes the place of the tool's whole shape. An empty one removes that. */
  async set(
    actor: Actor,
    { kind, label, tool }: ToolAddress,
    input: ShapeInput,
    force: boolean,
  ): Promise<ShapeView> {
    const found = await this.connections.find(actor, kind, label);
    const shape = shapeOf(tool, input);
    await checkShape(found, tool, shape);
    const known = await this.upstream.of(actor, found, [tool]);
    const [slip] = force || Object.keys(shape).length === 0 ? [] : slipsOf(found, tool, shape, known);
    if (slip) throw new ToolgateError(slip.code, `${slip.message} If it is meant, add ?force=true.`);

    const saved = await this.write(actor, found, tool, async (manager, connection) => {
      const { name } = shape;
      if (name && name !== toolShapeOf(connection, tool)?.name) {
        checkNameIsFree(connection, tool, name, known);
        await refuseGovernedName(manager, connection, name, tool);
      }
      return shape;
    });
    return viewOf(saved, tool, known);
  }

  async remove(actor: Actor, { kind, label, tool }: ToolAddress): Promise<void> {
    await this.write(
      actor,
      await this.connections.find(actor, kind, label),
      tool,
      async (_manager, connection) => {
        if (!toolShapeOf(connection, tool)) throw noShape(connection, tool);
        return {};
      },
    );
  }

  private write(
    actor: Actor,
    { kind, id }: ConnectionEntity,
    tool: string,
    decide: (manager: EntityManager, connection: ConnectionEntity) => Promise<ToolShape>,
  ): Promise<ConnectionEntity> {
    return this.changes.write<ConnectionEntity>(actor, async (manager) => {
      const connection = await findManagedConnection(manager, actor, kind, id);
      const [before = {}, shape] = [toolShapeOf(connection, tool), await decide(manager, connection)];
      if (sortedJson(before) === sortedJson(shape)) return { unchanged: connection };
      const isRemoved = sortedJson(shape) === '{}';
      const shapes = { ...connection.toolShapes, [tool]: shape };
      if (isRemoved) delete shapes[tool];
      else checkSize(shapes);
      connection.toolShapes = Object.keys(shapes).length > 0 ? shapes : null;
      await manager.save(connection);
      // The arguments of a personal connection's calls are its owner's, and every call has these.
      const recorded = (each: ToolShape): JsonObject => (connection.ownerId ? { name: each.name } : each);
      return {
        value: connection,
        change: { connections: [connectionSchema.parse(connection)] },
        action: `${kind}.${isRemoved ? 'shape_removed' : 'tool_shaped'}`,
        subject: connection.label,
        details: { tool, ...recorded(shape), before: recorded(before) },
      };
    });
  }
}

function shapeOf(tool: string, { name, description, fixedArguments }: ShapeInput): ToolShape {
  return {
    ...(name && name !== tool && { name }),
    ...(description && { description }),
    ...(Object.keys(fixedArguments ?? {}).length > 0 && { fixedArguments: sortedJson(fixedArguments) }),
  };
}

function viewOf(connection: ConnectionEntity, tool: string, known?: KnownTools): ShapeView {
  const shape = toolShapeOf(connection, tool) ?? {};
  const { name = null, description = null, fixedArguments = '{}' } = shape;
  const warnings = slipsOf(connection, tool, shape, known).map(({ message }) => message);
  if (name && known?.names.has(name) && !toolShapeOf(connection, name)?.name)
    warnings.push(
      `The upstream now has a tool "${name}" too, which is withheld until one of the two gets another name.`,
    );
  return {
    tool,
    exposedName: exposedName(connection.label, name ?? tool),
    name,
    description,
    fixedArguments: objectOf(parseJson(fixedArguments)),
    warnings,
  };
}

/** A rule for a tool that is yet to come would seem to govern the tool that is shown under its name. */
async function refuseGovernedName(
  manager: EntityManager,
  { id, kind }: ConnectionEntity,
  name: string,
  tool: string,
): Promise<void> {
  const where = { connectionId: id, target: `${kind === 'account' ? 'operation' : 'tool'}:${name}` };
  const entities = { 'A rule': RuleEntity, 'A quota': QuotaEntity, 'An inspection': InspectionEntity };
  for (const [noun, entity] of Object.entries(entities)) {
    if (await manager.existsBy<typeof where>(entity, where))
      throw new ToolgateError(
        'conflict',
        `name: ${noun} names "${name}", and would not match "${tool}" under that name. Remove it, or choose another name.`,
      );
  }
}

function noShape({ label }: ConnectionEntity, tool: string): ToolgateError {
  return new ToolgateError('not_found', `No tool of "${label}" with the own name "${tool}" has a shape.`);
}
