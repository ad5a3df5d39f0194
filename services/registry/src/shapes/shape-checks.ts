import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { Pace } from '#contracts/large-json/pace';
import { exposedName } from '#contracts/names';
import { ENDPOINTS_TOOL, REQUEST_TOOL } from '#contracts/providers/proxy';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { undescribedIn } from '#contracts/shapes/shaped-schema';
import type { BaseConnection } from '#contracts/state';
import { type ToolShape, toolShownAs } from '#contracts/tool-shape';
import { describeHiddenText } from '#inspection/hidden-in-definition';
import { faultOfShape } from '#openapi/tools/check-shape';
import { nearestName } from '#policy/spelling';
import { MAX_TOOL_NAME } from './tool-routing.js';
import type { KnownTools } from './upstream-tools.js';

/** Every executor holds all shapes, and a connection reaches them in one message. */
const MAX_BYTES = 256 * 1024;

const invalid = (message: string): ToolgateError => new ToolgateError('invalid_request', message);

/** What is wrong with a shape whatever the upstream has. */
export async function checkShape(
  { label, kind }: BaseConnection,
  tool: string,
  shape: ToolShape,
): Promise<void> {
  const { name, description, fixedArguments } = shape;
  if (tool.length > MAX_TOOL_NAME || tool === '__proto__' || tool.includes('\0'))
    throw invalid('No tool with this name can be shaped.');
  if (kind === 'account' && [REQUEST_TOOL, ENDPOINTS_TOOL].includes(tool))
    throw invalid(`"${tool}" is Toolgate's own tool. Shape an operation, by its id.`);
  if (name?.startsWith(`${label}__`))
    throw invalid(`name: leave out "${label}__", which Toolgate puts before it.`);
  if (name && exposedName(label, name) !== `${label}__${name}`)
    throw invalid(`name: with "${label}__" before it, it must have at most 64 characters.`);
  if (fixedArguments?.includes('"__proto__":')) throw invalid('fixedArguments: "__proto__" cannot be fixed.');
  const hidden = description && (await describeHiddenText(JSON.stringify(description), new Pace()));
  if (hidden)
    throw invalid(`description: it has ${hidden}, which a model would read and a person would not see.`);
}

export function checkSize(shapes: Record<string, ToolShape>): void {
  if (Buffer.byteLength(JSON.stringify(shapes)) > MAX_BYTES)
    throw invalid(`The shapes of one server or account can take at most ${MAX_BYTES} bytes together.`);
}

/** A tool still answers to its own name once it has another, so that one is never free. */
export function checkNameIsFree(
  connection: BaseConnection,
  tool: string,
  name: string,
  known?: KnownTools,
): void {
  const { label, kind, toolShapes } = connection;
  const ownNames = [
    ...(known?.names ?? []),
    ...Object.keys(toolShapes ?? {}),
    ...(kind === 'account' ? [REQUEST_TOOL, ENDPOINTS_TOOL] : []),
  ];
  const wanted = exposedName(label, name);
  const rival =
    toolShownAs(connection, name) ??
    ownNames.find((each) => each !== tool && exposedName(label, each) === wanted);
  if (rival !== undefined && rival !== tool)
    throw new ToolgateError('conflict', `name: "${name}" is taken by the tool "${rival}" of "${label}".`);
}

/** What a shape names that the upstream lacks. It is probably a slip, and would fix nothing. */
export function slipsOf(
  connection: BaseConnection,
  tool: string,
  shape: ToolShape,
  known?: KnownTools,
): ToolgateError[] {
  const { label, kind } = connection;
  if (known && !known.names.has(tool)) {
    const hint = hintAt(toolShownAs(connection, tool) ?? nearestName(tool, known.names));
    return [
      new ToolgateError(
        'not_found',
        `"${label}" has no ${kind === 'account' ? 'operation' : 'tool'} "${tool}".${hint}`,
      ),
    ];
  }
  const [schema, fixed] = [known?.schemas.get(tool), FixedArguments.ofShape(shape, kind)];
  if (!schema || !fixed) return [];
  const unknown = undescribedIn(schema, fixed).map(
    ({ path, known: names }) => `"${tool}" has no argument "${path}".${hintAt(nearestName(path, names))}`,
  );
  return [...unknown, ...misfitsIn(schema, fixed, kind === 'account')].map((fault) =>
    invalid(`fixedArguments: ${fault}`),
  );
}

/** The fixed values that are not of their argument's type, or among its choices. */
function misfitsIn(schema: JsonObject, fixed: FixedArguments, isText: boolean, prefix = ''): string[] {
  return Object.entries(fixed.values).flatMap(([name, value]) => {
    const [own, fields] = [objectOf(objectOf(schema.properties)[name]), fixed.merged.get(name)];
    if (fields) return misfitsIn(own, fields, isText, `${prefix}${name}.`);
    const fault = faultOfShape(prefix + name, value, own, isText);
    return fault ? `"${fault[0]}" ${fault[1]}.` : [];
  });
}

function hintAt(name?: string): string {
  return name ? ` Did you mean "${name}"?` : '';
}
