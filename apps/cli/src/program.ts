import { type Command, CommanderError } from 'commander';
import { CommandContext } from './commands/command-context.js';
import { CliError, exitCodes } from './terminal/cli-error.js';
import { printable, revealedJson } from './terminal/output.js';
import type { Terminal } from './terminal/terminal.js';

type Loader = () => Promise<{ define(command: Command, context: CommandContext): void }>;

const COMMANDS: Record<string, [description: string, load: Loader]> = {
  status: [
    'show what the workspace has, and what needs attention',
    () => import('./commands/status.command.js'),
  ],
  doctor: [
    'check each part of Toolgate, and say how to mend what fails',
    () => import('./commands/doctor.command.js'),
  ],
  console: ['print a link that signs the local admin in once', () => import('./commands/console.command.js')],
  servers: ['add, change and inspect MCP servers', () => import('./commands/servers.command.js')],
  accounts: ['add, change and connect SaaS accounts', () => import('./commands/accounts.command.js')],
  personal: [
    'list personal servers and accounts, and switch them off',
    () => import('./commands/personal.command.js'),
  ],
  agents: ['add agents, and grant them servers and accounts', () => import('./commands/agents.command.js')],
  keys: ['issue, rotate and revoke keys', () => import('./commands/keys.command.js')],
  identities: [
    'let workloads call with their own tokens, in place of keys',
    () => import('./commands/identities.command.js'),
  ],
  rules: ['allow, review or block calls', () => import('./commands/rules.command.js')],
  inspections: [
    'look for secrets and personal data in calls',
    () => import('./commands/inspections.command.js'),
  ],
  quotas: ['limit how many calls, or how much, in a time', () => import('./commands/quotas.command.js')],
  marks: ['see and clear what callers have been given lately', () => import('./commands/marks.command.js')],
  approvals: ['see and decide calls that wait for a person', () => import('./commands/approvals.command.js')],
  audit: ['search, follow, export and verify the audit log', () => import('./commands/audit.command.js')],
  sinks: ['stream the audit log to a SIEM', () => import('./commands/sinks.command.js')],
  people: ['invite, change and remove people', () => import('./commands/people.command.js')],
  groups: ['group people, and grant them servers and accounts', () => import('./commands/groups.command.js')],
  slack: ['decide approvals in Slack', () => import('./commands/slack.command.js')],
  webhooks: ['have events posted to a URL', () => import('./commands/webhooks.command.js')],
  providers: ['list SaaS APIs, and describe your own', () => import('./commands/providers.command.js')],
  workspaces: ['add workspaces, and change their settings', () => import('./commands/workspaces.command.js')],
  'operator-keys': [
    'issue and revoke keys that stand in for the admin key',
    () => import('./commands/operator-keys.command.js'),
  ],
  sso: ['set up single sign-on, with the admin key', () => import('./commands/sso.command.js')],
  'signing-keys': [
    "rotate Toolgate's own signing keys, with the admin key",
    () => import('./commands/signing-keys.command.js'),
  ],
  call: ['call a tool as an agent', () => import('./commands/call.command.js')],
  import: [
    "add the servers of an MCP client's configuration file",
    () => import('./commands/import.command.js'),
  ],
  export: ['write the workspace as YAML, without secrets', () => import('./commands/export.command.js')],
  apply: ['make the workspace what a YAML file says', () => import('./commands/apply.command.js')],
  test: [
    "run a workspace file's tests, with no Toolgate running",
    () => import('./commands/test.command.js'),
  ],
  provision: [
    'set up PostgreSQL and Vault for a deployment',
    () => import('#launcher/commands/provision.command'),
  ],
  completion: [
    'print the script by which a shell completes commands',
    () => import('./commands/completion.command.js'),
  ],
};

const SETTINGS = `
Commands find the stack that runs in TOOLGATE_HOME. For another, set TOOLGATE_ADMIN_URL and TOOLGATE_KEY.`;

/** Adds the commands that manage a running Toolgate. */
export function addCommands(program: Command, terminal: Terminal): CommandContext {
  const declare = async (chosen: Command): Promise<void> =>
    (await COMMANDS[chosen.name()]?.[1]())?.define(chosen, context);
  const context: CommandContext = new CommandContext(terminal, program, declare);
  program
    .option('-w, --workspace <id>', 'the workspace (default: TOOLGATE_WORKSPACE, or "default")')
    .option('--json', 'print JSON, for scripts')
    .addHelpText('after', SETTINGS)
    .showHelpAfterError('Add --help to see how the command is used.')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      // The value may be a secret that someone tried to give as --token=VALUE.
      outputError: (text, write) =>
        write(text.replace(/(unknown option '[^=']+)=.*'/, "$1'").replace(/.+/g, printable)),
    })
    .exitOverride()
    // A command's code is loaded, and its options declared, only once it is chosen.
    .hook('preSubcommand', async (_, chosen) => {
      await declare(chosen);
      chosen.hook('preSubcommand', refuseUnknownSubcommand);
    });
  for (const command of program.commands) command.copyInheritedSettings(program);
  for (const [name, [description]] of Object.entries(COMMANDS))
    program.command(name).description(description);
  return context;
}

/** Adds those commands, runs the one that is asked for, and gives the exit code. */
export async function runProgram(program: Command, args: string[], terminal: Terminal): Promise<number> {
  const context = addCommands(program, terminal);
  try {
    // Commander's own "help NAME" would pass the hook by.
    await program.parseAsync(args[0] === 'help' ? [...args.slice(1), '--help'] : args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode && exitCodes.invalid;
    if (!(error instanceof CliError)) throw error;
    const { kind, code, message, details } = error;
    if (context.isJson) terminal.stderr.write(`${revealedJson({ error: { code, message, details } })}\n`);
    else context.output.remark(message, ...details);
    return exitCodes[kind];
  }
}

/** Commander would take a mistyped subcommand for an argument of the default one. */
function refuseUnknownSubcommand(command: Command, chosen: Command): void {
  const [word] = command.args;
  if (!word || word.startsWith('-') || word === chosen.name()) return;
  const names = command.commands.map((each) => each.name()).join(', ');
  command.error(`error: unknown command '${word}'. There are: ${names}.`);
}
