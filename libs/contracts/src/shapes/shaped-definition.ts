import { objectOf, parseJson } from '../json.js';
import { memberOf, withMember } from '../large-json/split-json.js';
import { exposedName } from '../names.js';
import type { BaseConnection, ConnectionKind } from '../state.js';
import { type ToolShape, toolShapeOf } from '../tool-shape.js';
import { FixedArguments } from './fixed-arguments.js';
import { schemaWithout } from './shaped-schema.js';

/** A tool's definition as clients are shown it. */
export function shapedDefinition(definition: Buffer, shape: ToolShape, kind: ConnectionKind): Buffer {
  const fixed = FixedArguments.ofShape(shape, kind);
  const schema = fixed && memberOf(definition, 'inputSchema');
  const members = {
    description: shape.description,
    inputSchema: schema && schemaWithout(objectOf(parseJson(schema.toString())), fixed),
    name: shape.name,
  };
  return Object.entries(members).reduce(
    (bytes, [name, value]) => (value === undefined ? bytes : withMember(bytes, name, value)),
    definition,
  );
}

/**
 * Gives, for one of the upstream's tools, the other tool that a shape shows under its name. That other one keeps the name,
 * even once it is gone: a call that was meant for it must not reach a newcomer, without the fixed arguments.
 */
export function nameTakerOf(
  connection: Pick<BaseConnection, 'label' | 'toolShapes'>,
): (tool: string) => string | undefined {
  const { label, toolShapes } = connection;
  const takers = new Map(
    Object.entries(toolShapes ?? {}).flatMap(([tool, { name }]) =>
      name ? [[exposedName(label, name), tool]] : [],
    ),
  );
  return (tool) =>
    takers.size === 0 || toolShapeOf(connection, tool)?.name
      ? undefined
      : takers.get(exposedName(label, tool));
}
