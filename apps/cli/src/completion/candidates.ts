import type { Command, Option } from 'commander';

interface Candidate {
  word: string;
  description: string;
}

/** A word of a shell's line. Its last quote may still be open. */
const WORD = /(?:[^\s'"\\]|\\.?|'[^']*'?|"(?:[^"\\]|\\.)*"?)+/gs;

/** What can stand at the end of a line that is being typed, read from the program's own declarations. */
export async function candidatesFor(
  line: string,
  program: Command,
  declare: (command: Command) => Promise<void>,
): Promise<Candidate[]> {
  // The added letter makes a word of the nothing that follows a final space.
  const [, ...words] = `${line.replaceAll('\\\n', '')}x`
    .match(WORD)!
    .map((word) => word.replace(/['"\\]/g, ''));
  const typed = words.pop()?.slice(0, -1) ?? '';

  let command = program;
  let operands = 0;
  let awaitsValue: Option | undefined;
  for (const word of words) {
    const chosen = operands === 0 && command.commands.find((each) => each.name() === word);
    if (awaitsValue) awaitsValue = undefined;
    else if (/^-./.test(word))
      awaitsValue = optionsOf(command).find((each) => each.required && isNamed(each, word));
    else if (chosen) {
      if (command === program) await declare(chosen);
      command = chosen;
    } else if (word !== 'help' || command !== program) operands++;
  }

  const all = awaitsValue ? valuesOf(awaitsValue, '', typed) : candidatesAt(command, operands, typed);
  return all.filter(({ word }) => word.startsWith(typed));
}

function candidatesAt(command: Command, operands: number, typed: string): Candidate[] {
  const [, flag] = /^(--[^=]+)=/.exec(typed) ?? [];
  if (flag) {
    const option = optionsOf(command).find((each) => isNamed(each, flag));
    return option ? valuesOf(option, `${flag}=`, typed) : [];
  }
  if (typed.startsWith('-'))
    return optionsOf(command).map(({ long, short, description }) => ({
      word: (long ?? short)!,
      description,
    }));
  const subcommands = operands === 0 ? command.createHelp().visibleCommands(command) : [];
  return [
    ...subcommands.map((each) => ({ word: each.name(), description: each.description() })),
    ...(command.registeredArguments[operands]?.argChoices ?? []).map((word) => ({ word, description: '' })),
  ];
}

/** In a list with commas, the last item is completed. */
function valuesOf({ argChoices = [] }: Option, flag: string, typed: string): Candidate[] {
  const before = /^.*,/.exec(typed)?.[0] ?? flag;
  return argChoices.map((value) => ({ word: before + value, description: '' }));
}

/** Its own options, the program's, and those of the subcommand that runs if none is named. */
function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  help.showGlobalOptions = true;
  // Commander does not tell which one is the default. Here it is always the first, if that needs no argument.
  const first = command.parent && command.commands[0];
  const ofDefault = first?.registeredArguments.length === 0 ? first.options : [];
  return [...ofDefault, ...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}

const isNamed = ({ long, short }: Option, word: string): boolean => word === long || word === short;
