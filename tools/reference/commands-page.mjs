import { addCommands } from '#cli/program';
import { rootCommand } from '#cli/root-command';
import { code, plain, table } from './markdown.mjs';

const INTRODUCTION = `# Commands

This page lists every command of \`toolgate\` with its arguments and options, as \`--help\` shows them.
[Command line](cli.md) explains how the command finds Toolgate, takes secrets and reports failures. Every command takes
these options:`;

const sentence = (text) => `${plain(text.charAt(0).toUpperCase() + text.slice(1))}.`;
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ` : '') + command.name();

function parameters(command) {
  const help = command.createHelp();
  const rows = [
    ...help.visibleArguments(command).map((each) => [each.name(), help.argumentDescription(each)]),
    ...command.options
      .filter((each) => !each.hidden)
      .map((each) => [each.flags, help.optionDescription(each)]),
  ];
  // A list, because a table is padded to its longest cell, which would double the size of the page.
  return rows.map(([term, text]) => `- ${code(term)}${text && `: ${plain(text)}`}`).join('\n');
}

function sectionOf(command, depth) {
  const usage = command.usage().replace(/\n +/g, '\n');
  return [
    `${'#'.repeat(depth)} ${nameOf(command)}`,
    sentence(command.description()),
    ...(command.commands.length > 0 ? [] : [`\`\`\`\n${nameOf(command)} ${usage}\n\`\`\``]),
    parameters(command),
    ...command.commands.flatMap((each) => sectionOf(each, depth + 1)),
  ];
}

export async function commandsPage() {
  const program = rootCommand();
  const context = addCommands(program, { env: {} });
  for (const command of program.commands) await context.declare(command);
  const overview = program.commands.map((each) => [
    `[${code(each.name())}](#toolgate-${each.name()})`,
    sentence(each.description()),
  ]);
  return [
    INTRODUCTION,
    parameters(program),
    table(['Command', 'What it does'], overview),
    ...program.commands.flatMap((command) => sectionOf(command, 2)),
  ];
}
