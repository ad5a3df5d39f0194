import type { Command } from 'commander';
import type { IdentityView, NewIdentity } from '#admin/workload.schema';
import { route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { readDataFile } from '../terminal/data-file.js';
import { askIfAttended } from '../terminal/prompts.js';
import { readTextFile } from '../terminal/text-file.js';
import type { CommandContext } from './command-context.js';
import { idFrom } from './options.js';

type AddOptions = Pick<NewIdentity, 'issuer' | 'subject' | 'audience'> & { ca?: string; jwks?: string };

export function define(identities: Command, context: CommandContext): void {
  identities
    .command('list', { isDefault: true })
    .description('list the workload identities')
    .option('--agent <name>', 'only those of this agent')
    .action(async ({ agent }: { agent?: string }) =>
      context.output.list(
        await context.api.list<IdentityView>(agent ? route('agents', agent, 'identities') : '/identities'),
        {
          ID: ({ id }) => id,
          AGENT: (identity) => identity.agent,
          ISSUER: ({ issuer }) => issuer,
          SUBJECT: ({ subject }) => subject,
          AUDIENCE: ({ audience }) => audience,
          UNTIL: ({ expiresAt }) => expiresAt,
          'LAST USED': ({ lastUsedAt }) => lastUsedAt,
        },
      ),
    );

  identities
    .command('add <agent>')
    .description('let a workload call as a bound agent, or give its identity another CA or other keys')
    .requiredOption('--issuer <url>', "the token's iss")
    .requiredOption('--subject <sub>', "the token's sub")
    .requiredOption('--audience <aud>', "the token's aud, or one of them")
    .option('--ca <file>', "the CA of the issuer's certificate, in PEM")
    .option('--jwks <file>', "the issuer's public keys, if Toolgate cannot fetch them")
    .action(async (agent: string, { ca, jwks, ...claims }: AddOptions) => {
      const body: NewIdentity = {
        ...claims,
        ca: ca && (await readTextFile(ca)),
        jwks: jwks ? await readDataFile(jwks) : undefined,
      };
      const added = await context.api.request<IdentityView>(
        'POST',
        route('agents', agent, 'identities'),
        body,
      );
      context.output.result(added, [
        `${added.subject} calls as the agent ${agent}. The identity's id is ${added.id}.`,
      ]);
      if (added.needsWorkspace)
        context.output.remark(
          `Another workspace had this identity first, and gets its calls unless they have "X-Toolgate-Workspace: ${context.api.workspace}".`,
        );
    });

  identities
    .command('remove')
    .argument('<id>', 'as the list shows it', idFrom('identities'))
    .description('remove an identity; its tokens stop working at once')
    .option('-y, --yes', 'do not ask')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      const found = (await context.api.list<IdentityView>('/identities')).find((each) => each.id === id);
      if (!found) throw new CliError('notFound', `There is no identity ${id}.`);
      const title = `${found.subject} of the agent ${found.agent}`;
      await askIfAttended(
        context.terminal,
        yes,
        () => `Remove the identity ${title}, and end its waiting calls?`,
      );
      await context.api.request('DELETE', route('agents', found.agent, 'identities', id));
      context.output.result({ removed: id }, [`Removed the identity ${title}.`]);
    });
}
