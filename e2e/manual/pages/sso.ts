import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { IdentityProvider } from '#testing/identity-provider';

export async function prepare({ workspace, folder }) {
  const provider = await IdentityProvider.start([`${workspace.stack.adminUrl}/oauth/sso/callback`]);
  writeFileSync(path.join(folder, 'client-secret.txt'), provider.clientSecret);
  return { 'https://id.example.com': provider.issuer };
}
