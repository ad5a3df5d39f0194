import type { Command } from 'commander';
import type { z } from 'zod';
import type { IssuedKey, KeyView, newKeySchema, RotatedKey } from '#admin/key.schema';
import { writePrivateFile } from '#launcher/system/private-file';
import { route } from '../api/admin-api.js';
import { defaultKeyFileWith } from '../api/endpoints.js';
import { askIfAttended } from '../terminal/prompts.js';
import { KEY_KINDS } from './choices.js';
import type { CommandContext } from './command-context.js';
import { choice, count, idFrom, list, time } from './options.js';
import { servicesLostWith, titleOfKey } from './person-losses.js';

type NewKeyInput = z.input<typeof newKeySchema>;

export function define(keys: Command, context: CommandContext): void {
  keys
    .command('list', { isDefault: true })
    .description('list the keys that you manage')
    .option('--agent <name>', 'only those of this agent')
    .action(async ({ agent }: { agent?: string }) =>
      context.output.list(await context.api.list<KeyView>(agent ? route('agents', agent, 'keys') : '/keys'), {
        ID: ({ id }) => id,
        PREFIX: ({ prefix }) => prefix,
        NAME: ({ name, address }) => (address ? `${name} at ${address}` : name),
        FOR: (key) => [key.agent, ...key.agents, key.person].filter(Boolean),
        'MADE BY': makerOf,
        STATE: stateOf,
        'LAST USED': ({ lastUsedAt }) => lastUsedAt,
      }),
    );

  keys
    .command('create')
    .description('issue a key, and print it this once')
    .addOption(choice('--kind <kind>', 'what it acts as', KEY_KINDS).default('agent'))
    .option('--agent <name>', 'agent, webhook, personal: the agent')
    .option('--person <email>', 'personal, management: whose it is (with the admin key)')
    .option('--agents <names>', 'platform: the agents that it may act as', list)
    .option('--groups <names>', 'platform: the groups whose people it may act for', list)
    .option('--can-decide', "platform: it may pass on people's decisions")
    .option('--allow-tools', 'webhook: it reaches more than what is classed read')
    .option('--name <text>', 'to tell keys apart')
    .option('--expires <when>', 'as in 30d or 2027-01-31', time(1))
    .action(async ({ expires, ...options }: NewKeyInput & { expires?: string }) => {
      const body: NewKeyInput = { ...options, expiresAt: expires };
      const issued = await context.api.request<IssuedKey>('POST', '/keys', body);
      context.output.result(issued, [issued.key]);
      context.output.remark(`The key is not shown again. Its id is ${issued.id}.`);
    });

  keys
    .command('rotate')
    .argument('<id>', 'as the list shows it', idFrom('keys'))
    .description('replace a key, and print the new one this once; what the old one made passes to it')
    .option(
      '--overlap <seconds>',
      'how long the old one goes on working: 3600 unless given, at most 7 days',
      (text) => (text === '0' ? 0 : count(text)),
    )
    .action(async (id: string, { overlap }: { overlap?: number }) => {
      const { api, output, terminal } = context;
      const old = (await api.list<KeyView>('/keys')).find((each) => each.id === id);
      const file = old?.agent === 'default' && defaultKeyFileWith(terminal.env, api.url, old.prefix);
      const issued = await api.request<RotatedKey>('POST', route('keys', id, 'rotate'), {
        overlapSeconds: overlap,
      });
      output.result(issued, [issued.key]);
      output.remark(
        `The key is not shown again. Its id is ${issued.id}. The old one works until ${issued.overlapEndsAt}.`,
      );
      if (issued.madeWith && issued.madeWith !== old?.madeWith)
        output.remark('The new key ends with the key that you are using, and so does what passes to it.');
      if (issued.expiresAt) output.remark(`It expires at ${issued.expiresAt}.`);
      if (!file) return;
      writePrivateFile(file, `${issued.key}\n`);
      output.remark(`${file} now holds the new key.`);
    });

  keys
    .command('revoke')
    .argument('<id>', 'as the list shows it', idFrom('keys'))
    .description(
      'revoke a key, and the keys, invitations, webhooks and outside services that were made with it',
    )
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      const all = await context.api.list<KeyView>('/keys');
      const key = all.find((each) => each.id === id);
      const successors = selfMadeSuccessors(key, all);
      // A script is told too, since calls then fail.
      if (key?.kind === 'management')
        context.output.remark(...(await servicesLostWith(context.api, [id, ...successors], all)));
      if (successors.length > 0)
        context.output.remark(
          `It rotated itself, so what replaced it ends too, unless you are using that key: ${successors.join(', ')}.`,
        );
      else if (key?.replacedBy)
        context.output.remark(`The key ${key.replacedBy} has replaced it, and goes on with what it made.`);
      await askIfAttended(context.terminal, yes, () => {
        const offspring =
          key?.kind === 'management' ? ', and the keys, invitations and webhooks that were made with it' : '';
        return (
          key &&
          (!key.revokedAt || successors.length > 0) &&
          `Revoke the key ${titleOfKey(key)} for good${offspring}?`
        );
      });
      await context.api.request('DELETE', route('keys', id));
      context.output.result({ revoked: id }, [`Revoked the key ${id}.`]);
    });
}

function selfMadeSuccessors(key: KeyView | undefined, all: KeyView[]): string[] {
  const next = key?.rotatedItself && all.find(({ id }) => id === key.replacedBy);
  return next ? [next.id, ...selfMadeSuccessors(next, all)] : [];
}

function makerOf({ madeBy, owner, person }: KeyView): string {
  const isHandedOver = owner && !person && owner !== madeBy;
  return isHandedOver ? `${madeBy}, handed to ${owner}` : (madeBy ?? 'unknown');
}

function stateOf({ revokedAt, expiresAt, suspended, replacedBy, stale }: KeyView): string {
  if (revokedAt) return 'revoked';
  if (expiresAt && Date.parse(expiresAt) <= Date.now()) return replacedBy ? 'replaced' : 'expired';
  if (replacedBy) return `replaced, until ${expiresAt}`;
  if (suspended) return 'suspended';
  if (stale) return 'stale';
  return expiresAt ? `until ${expiresAt}` : 'active';
}
