import type { ShapeInput } from '#admin/shape.schema';
import type { Shaped } from '#contracts/tool-shape';
import { type AdminApi, route } from '../api/admin-api.js';
import { readShapes } from '../api/tool-shapes.js';
import type { Shape } from './shape.schema.js';
import type { Step, Subject } from './step.js';
import { type Connection, isSame } from './workspace-model.js';

type Shapes = Pick<Connection, 'shapes' | 'forcedShapes'>;

/** Spelled so that equal shapes compare equal. One that changes nothing is left out. */
export function shapesOf(
  entries: Iterable<[tool: string, shape: ShapeInput & { force: boolean }]>,
): Shapes & { shapes: Shapes['shapes'] } {
  const all = [...entries].sort(([one], [other]) => (one < other ? -1 : 1));
  const shapes = all.flatMap(([tool, { name, description, fixedArguments }]): [string, Shape][] => {
    const shape = {
      ...(name && name !== tool && { name }),
      ...(description && { description }),
      ...(fixedArguments && Object.keys(fixedArguments).length > 0 && { fixedArguments }),
    };
    return Object.keys(shape).length > 0 ? [[tool, shape]] : [];
  });
  if (shapes.length === 0) return { shapes: undefined, forcedShapes: undefined };
  return {
    shapes: Object.fromEntries(shapes),
    forcedShapes: all.filter(([, { force }]) => force).map(([tool]) => tool),
  };
}

/** Without `force`, another workspace would refuse a shape that names what the upstream lacks. */
export async function liveShapesOf(api: AdminApi, kind: Connection['kind'], label: string): Promise<Shapes> {
  const views = await readShapes(api, kind, label);
  return shapesOf(views.map((view) => [view.tool, { ...view, force: view.warnings.length > 0 }]));
}

/** As the state has them. */
export function storedShapesOf({ shapes }: Shapes): Shaped {
  const stored = Object.entries(shapes ?? {}).map(
    ([tool, shape]) => [tool, { ...shape, fixedArguments: JSON.stringify(shape.fixedArguments) }] as const,
  );
  return { toolShapes: shapes ? Object.fromEntries(stored) : null };
}

export function shapeEntriesOf({ shapes, forcedShapes }: Shapes): object | undefined {
  const entries = Object.entries(shapes ?? {}).map(
    ([tool, shape]) => [tool, forcedShapes?.includes(tool) ? { ...shape, force: true } : shape] as const,
  );
  return shapes && Object.fromEntries(entries);
}

/** What can be told before anything is applied, by tool. The API also compares fixed arguments with the tool's schema. */
export function* shapeFaults(
  label: string,
  after: Connection,
  before?: Connection,
  listed?: Set<string>,
): Generator<[tool: string, message: string]> {
  const shapes = Object.entries(after.shapes ?? {});
  for (const [tool, { name }] of shapes) {
    const old = before?.shapes?.[tool];
    if (listed && !old && !listed.has(`tool:${tool}`) && !after.forcedShapes?.includes(tool))
      yield [tool, `"${label}" has no tool "${tool}"; for one that is yet to come, add "force: true"`];
    if (!name) continue;
    const isOwn =
      name !== old?.name && (listed?.has(`tool:${name}`) || shapes.some(([other]) => other === name));
    if (isOwn || shapes.some(([other, each]) => other < tool && each.name === name))
      yield [tool, `another tool has the name "${name}"`];
  }
}

/** `isElsewhere` says that the tools which are listed now may not be the connection's any more. */
export function shapeSteps(subject: Subject, before: Shapes, after: Shapes, isElsewhere = false): Step[] {
  const [present, wanted] = [
    new Map(Object.entries(before.shapes ?? {})),
    new Map(Object.entries(after.shapes ?? {})),
  ];
  const put =
    (tool: string, shape: Shape | undefined, force: boolean): Step['run'] =>
    (api) =>
      api.request('PUT', `${subject.path}${route('tools', tool)}${force ? '?force=true' : ''}`, shape ?? {});
  const change = (tool: string, shape: Shape | undefined, force: boolean): Step[] => {
    const old = present.get(tool);
    if (isSame(old, shape)) return [];
    if (shape) present.set(tool, shape);
    const what = `the tool ${tool} of ${subject.noun} ${subject.name}`;
    return [
      {
        text: shape ? `shape ${what}: ${JSON.stringify(shape)}` : `remove the shape of ${what}`,
        origin: [...subject.origin, 'shapes', tool],
        run: put(tool, shape, force),
        undo: put(tool, old, true),
      },
    ];
  };
  // A name that passes to another tool is given up first, and the fixed arguments stay meanwhile.
  const passing = [...present].filter(
    ([tool, { name }]) => name && [...wanted].some(([other, each]) => other !== tool && each.name === name),
  );
  return [
    ...passing.flatMap(([tool, { name, ...rest }]) => change(tool, rest, true)),
    ...[...new Set([...present.keys(), ...wanted.keys()])].flatMap((tool) =>
      change(tool, wanted.get(tool), isElsewhere || (after.forcedShapes?.includes(tool) ?? false)),
    ),
  ];
}
