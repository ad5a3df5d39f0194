import type { Command } from 'commander';
import type { RotatedKeys, SigningRotation } from '#admin/signing-key.schema';
import type { SigningPurpose } from '#contracts/signing-keys';
import { requireConsent } from '../terminal/prompts.js';
import type { CommandContext } from './command-context.js';
import { list } from './options.js';

const SIGNED: Record<SigningPurpose, string> = {
  access_tokens: 'Access tokens',
  identity_assertions: 'Statements of who calls',
  audit: 'Audit checkpoints',
};

export function define(signingKeys: Command, context: CommandContext): void {
  signingKeys
    .command('rotate')
    .description('sign with new keys; what the old ones signed stays valid')
    .option('--only <keys>', `of ${Object.keys(SIGNED).join(', ')}, separated by commas`, list)
    .option('--drop-old', 'after a leak: refuse the tokens and statements that the old keys signed')
    .option('-y, --yes', 'do not ask')
    .action(async ({ yes, ...rotation }: SigningRotation & { yes?: boolean }) => {
      if (rotation.dropOld)
        await requireConsent(
          context.terminal,
          [
            'Clients must refresh their access tokens, and servers may refuse calls until they have fetched the new key.',
            'Drop the old keys?',
          ],
          yes,
        );
      const rotated = await context.api.request<RotatedKeys>('POST', '/api/v1/signing-keys/rotate', rotation);
      context.output.result(
        rotated,
        rotated.keys.flatMap(({ purpose, keyId, signsFrom }) => [
          `${SIGNED[purpose]} are signed with the key ${keyId} from ${signsFrom}.`,
          ...(purpose === 'audit'
            ? ['Whoever verifies exports needs "toolgate audit public-key" again.']
            : []),
        ]),
      );
    });
}
