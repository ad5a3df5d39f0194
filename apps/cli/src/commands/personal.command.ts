import type { Command } from 'commander';
import type { PersonalConnection } from '#admin/personal-connection.schema';
import { route } from '../api/admin-api.js';
import type { CommandContext } from './command-context.js';
import { idFrom } from './options.js';

export function define(personal: Command, context: CommandContext): void {
  async function turn(id: string, enabled: boolean): Promise<void> {
    const path = route('personal-connections', id);
    const changed = await context.api.request<PersonalConnection>('PATCH', path, { enabled });
    context.output.result(changed, [`${changed.label} of ${changed.owner} is ${stateOf(changed)}.`]);
    if (enabled && changed.stopReason) context.output.remark(changed.stopReason);
  }

  personal
    .command('list', { isDefault: true })
    .description("list everybody's personal servers and accounts")
    .action(async () =>
      context.output.list(await context.api.list<PersonalConnection>('/personal-connections'), {
        ID: ({ id }) => id,
        LABEL: ({ label }) => label,
        HOST: ({ host }) => host,
        OWNER: ({ owner }) => owner,
        STATE: stateOf,
      }),
    );

  personal
    .command('switch-off')
    .description('stop one, so that its owner cannot enable it')
    .argument('<id>', 'as listed', idFrom('personal'))
    .action((id: string) => turn(id, false));

  personal
    .command('switch-on')
    .description('undo switch-off')
    .argument('<id>', 'as listed', idFrom('personal'))
    .action((id: string) => turn(id, true));
}

function stateOf({ enabled, switchedOff, stopReason }: PersonalConnection): string {
  if (switchedOff) return 'switched off';
  return stopReason ? 'not allowed' : enabled ? 'on' : 'disabled by its owner';
}
