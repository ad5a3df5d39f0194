import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { packageRoot } from '#bootstrap/paths';

const { version, description } = JSON.parse(readFileSync(path.join(packageRoot, 'package.json'), 'utf8')) as {
  version: string;
  description: string;
};

const START_SETTINGS = `
Settings (environment variables):
  TOOLGATE_HOME           data, secrets and logs (default: ~/.toolgate)
  TOOLGATE_ADMIN_PORT     admin API (default: 8080)
  TOOLGATE_EDGE_PORT      MCP endpoint (default: 8081)
  TOOLGATE_DATABASE_URL   use this PostgreSQL instead of starting one
  TOOLGATE_NATS_URL       use this NATS instead of starting one
  VAULT_ADDR, VAULT_TOKEN use this Vault instead of starting one`;

/** `toolgate`, with the two commands that start a stack. Each loads its code only when it runs, which keeps --help quick. */
export function rootCommand(): Command {
  const program = new Command('toolgate').description(description).version(version).showHelpAfterError();
  program
    .command('start')
    .description('run Toolgate with PostgreSQL, NATS and Vault on this machine, until Ctrl-C')
    .addHelpText('after', START_SETTINGS)
    .action(async () => (await import('#launcher/commands/start.command')).start());
  program
    .command('demo')
    .description('register, discover, call, approve and audit a real MCP server on a throwaway stack')
    .action(async () => (await import('#launcher/commands/demo.command')).demo());

  return program;
}
