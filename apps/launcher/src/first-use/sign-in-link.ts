import type { AdminClient } from './admin-client.js';

/** The local stack's own admin, who has no mailbox, and at first no password. */
const LOCAL_ADMIN = 'admin@toolgate.localhost';

/** With `recovery`, the link works although passwords are turned off. */
export async function adminSignInLink(
  admin: Pick<AdminClient, 'request'>,
  { email = LOCAL_ADMIN, recovery = false } = {},
): Promise<string> {
  const link = await admin.request<{ url: string }>('POST', '/sign-in-links', {
    email,
    role: 'admin',
    recovery,
  });
  return link.url;
}
