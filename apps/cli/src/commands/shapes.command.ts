import type { Command } from 'commander';
import type { ShapeInput, ShapeView } from '#admin/shape.schema';
import { route, withQuery } from '../api/admin-api.js';
import { readShapes } from '../api/tool-shapes.js';
import { CliError } from '../terminal/cli-error.js';
import { gist, revealed, revealedJson, tableOf } from '../terminal/output.js';
import { readArguments } from './call-arguments.js';
import type { CommandContext } from './command-context.js';

type Options = Partial<Record<'name' | 'description' | 'fixedArguments', string | false>> & {
  force?: boolean;
};

export function defineShapeCommands(
  parent: Command,
  context: CommandContext,
  kind: 'server' | 'account',
): void {
  const own = kind === 'server' ? "the upstream's own name" : 'the id of the operation';
  const pathOf = (label: string, tool: string): string => route(`${kind}s`, label, 'tools', tool);

  parent
    .command('shapes')
    .description('list the tools that have another name or description, or fixed arguments')
    .argument('<label>')
    .argument('[tool]', `only this one, by ${own}`)
    .action(async (label: string, tool?: string) => {
      const shapes = tool
        ? [await context.api.exactly<ShapeView>('GET', pathOf(label, tool))]
        : await readShapes(context.api, kind, label);
      context.output.result(shapes, shapes.length > 0 ? linesOf(shapes) : ['No tool has a shape.']);
    });

  parent
    .command('shape')
    .description('change how models are shown a tool, or fix arguments; what is not given stays')
    .argument('<label>')
    .argument('<tool>', own)
    .option('--name <name>', 'what models call it, without the label')
    .option('--no-name', "the upstream's again")
    .option('--description <text>', 'what models read')
    .option('--no-description', "the upstream's again")
    .option('--fixed-arguments <json>', 'all that callers cannot choose, or - for stdin. They are no secrets')
    .option('--no-fixed-arguments', 'fix none')
    .option('--force', 'also for a tool or an argument that the upstream does not list')
    .action(
      async (label: string, tool: string, { name, description, fixedArguments: json, force }: Options) => {
        if ([name, description, json].every((option) => option === undefined))
          throw new CliError('invalid', 'Give --name, --description or --fixed-arguments.');
        const fixed = typeof json === 'string' ? await readArguments(json, context.terminal) : json;
        const before = (await readShapes(context.api, kind, label)).find((each) => each.tool === tool);
        const shape: ShapeInput = {
          name: name === false ? null : (name ?? before?.name),
          description: description === false ? null : (description ?? before?.description),
          fixedArguments: fixed === false ? null : (fixed ?? before?.fixedArguments),
        };
        const view = await context.api.exactly<ShapeView>(
          'PUT',
          withQuery(pathOf(label, tool), { force }),
          shape,
        );
        context.output.result(view, linesOf([view]));
      },
    );

  parent
    .command('unshape')
    .description('show a tool as the upstream has it, and fix none of its arguments')
    .argument('<label>')
    .argument('<tool>', own)
    .action(async (label: string, tool: string) => {
      await context.api.request('DELETE', pathOf(label, tool));
      context.output.result({ removed: tool }, [revealed(`The tool ${tool} of ${label} has no shape now.`)]);
    });
}

function linesOf(shapes: ShapeView[]): string[] {
  return [
    ...tableOf(shapes, {
      TOOL: ({ tool }) => tool,
      'SHOWN AS': ({ exposedName }) => exposedName,
      FIXED: ({ fixedArguments }) =>
        Object.keys(fixedArguments).length > 0 ? revealedJson(fixedArguments) : null,
      DESCRIPTION: ({ description }) => gist(description),
    }),
    ...shapes.flatMap(({ warnings }) => warnings.map((warning) => revealed(`Warning: ${warning}`))),
  ];
}
