import type { Command } from 'commander';
import type { IssuedOperatorKey, OperatorKeyView } from '#admin/operator-key.schema';
import { route } from '../api/admin-api.js';
import { counted } from '../terminal/output.js';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { idFrom, time } from './options.js';

const ALL = '/api/v1/operator-keys';

export function define(keys: Command, context: CommandContext): void {
  keys
    .command('list', { isDefault: true })
    .description('list the operator keys')
    .action(async () =>
      context.output.list(await context.api.list<OperatorKeyView>(ALL), {
        ID: ({ id }) => id,
        PREFIX: ({ prefix }) => prefix,
        NAME: ({ name }) => name,
        STATE: stateOf,
        'LAST USED': ({ lastUsedAt }) => lastUsedAt,
      }),
    );

  keys
    .command('create')
    .description('with the admin key itself: issue an operator key, and print it this once')
    .requiredOption('--name <text>', 'who or what has it; the audit log names it')
    .option('--expires <when>', 'as in 30d or 2027-01-31', time(1))
    .action(async ({ name, expires }: { name: string; expires?: string }) => {
      const issued = await context.api.request<IssuedOperatorKey>('POST', ALL, { name, expiresAt: expires });
      context.output.result(issued, [issued.key]);
      context.output.remark(
        `The key is not shown again. Its id is ${issued.id}.`,
        'The keys, invitations, webhooks and outside services that are made with it end when it is revoked or expires.',
      );
    });

  keys
    .command('revoke')
    .argument('<id>', 'as the list shows it', idFrom('operator-keys'))
    .description('revoke an operator key, and in every workspace what was made with it')
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      const key = (await context.api.list<OperatorKeyView>(ALL)).find((each) => each.id === id);
      if (key && !key.revokedAt)
        await requireConsent(
          context.terminal,
          [...lossesOf(key), `Revoke the operator key "${key.name}" for good?`],
          yes,
        );
      await context.api.request('DELETE', ALL + route(id));
      context.output.result({ revoked: id }, [`Revoked the operator key ${id}.`]);
    });
}

function lossesOf({
  dependents: { keys, invitations, webhooks, outsideServices },
}: OperatorKeyView): string[] {
  return [
    `What was made with it ends too: ${counted(keys, 'key')}, ${counted(invitations, 'invitation')} and ${counted(webhooks, 'webhook')}, its Slack links, and its sign-in links with their sessions.`,
    ...(outsideServices > 0
      ? [
          `Calls will fail where it set up an inspection's outside service, of which there are ${outsideServices}.`,
        ]
      : []),
  ];
}

function stateOf({ revokedAt, expiresAt }: OperatorKeyView): string {
  if (revokedAt) return 'revoked';
  if (!expiresAt) return 'active';
  return Date.parse(expiresAt) <= Date.now() ? 'expired' : `until ${expiresAt}`;
}
