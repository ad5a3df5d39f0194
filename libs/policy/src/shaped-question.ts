import type { JsonObject } from '#contracts/json';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import type { BaseConnection } from '#contracts/state';
import { toolShapeOf, toolShownAs } from '#contracts/tool-shape';
import type { Target } from './target.js';

export interface Question {
  target: Target;
  args?: JsonObject;
}

/** What a call of a shaped tool comes to. Without arguments the question is about all its calls, and stays so. */
export function shapedQuestion(connection: BaseConnection, { target, args }: Question): Question {
  if (!connection.toolShapes || target.kind !== 'tool') return { target, args };
  const name = toolShapeOf(connection, target.name)
    ? target.name
    : (toolShownAs(connection, target.name) ?? target.name);
  const fixed = FixedArguments.ofShape(toolShapeOf(connection, name), connection.kind);
  return { target: { ...target, name }, args: args && (fixed?.putInto(args) ?? args) };
}
