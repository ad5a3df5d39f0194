import { Alert, List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { SsoPreview } from '../../api/api-types.js';
import { someOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { useSession } from '../session/session-context.js';

const MAX_SHOWN = 50;

export const concernsAnybody = (preview: SsoPreview): boolean =>
  Object.values(preview).some((people) => people.length > 0);

/** Who loses what by a change of single sign-on. The person who reads it comes first. */
export function Consequences({ preview }: { preview: SsoPreview }): ReactNode {
  const { suspended, demoted, signedOut, firstSignIns } = preview;
  const { email: own } = useSession();
  const isOwn = ({ email }: { email: string }): boolean => email === own;
  const placesOf = (people: SsoPreview['suspended']): Entry[] =>
    people.map(({ email, workspaces }) => ({ email, text: someOf(workspaces) }));
  const warning = suspended.some(isOwn)
    ? `You are suspended too, at once, in ${someOf(suspended.find(isOwn)!.workspaces)}. You have no password, so you cannot undo this from the console there.`
    : signedOut.includes(own)
      ? 'You are signed out too, at once, and get back in only through the provider.'
      : demoted.some(isOwn) && 'You stop being an admin too.';
  return (
    <Stack gap="sm">
      {warning && <Alert color="red">{warning}</Alert>}
      <People entries={placesOf(suspended)}>
        These people are suspended. Their sessions, keys and clients stop working until single sign-on gives
        them access again. Otherwise the way back is a password reset, which ends their keys:
      </People>
      <People entries={placesOf(demoted)}>
        These people stop being admins. Their invitations, webhooks and platform keys end:
      </People>
      <People entries={signedOut.map((email) => ({ email }))}>
        These people are signed out, and can then sign in only through the provider:
      </People>
      <People
        entries={firstSignIns.map(({ email, hasPassword, losses }) => ({
          email,
          text: [...(hasPassword ? ['The password stops working'] : []), ...losses].join('. '),
        }))}
      >
        These people lose the following for good when they first sign in through the provider. They are told
        before it happens:
      </People>
    </Stack>
  );
}

interface Entry {
  email: string;
  text?: string;
}

function People({ entries, children }: { entries: Entry[]; children: ReactNode }): ReactNode {
  const { email: own } = useSession();
  if (entries.length === 0) return null;
  const ordered = entries.toSorted((one, other) => Number(other.email === own) - Number(one.email === own));
  const rest = ordered.slice(MAX_SHOWN).map(({ email }) => email);
  return (
    <div>
      <Text size="sm">{children}</Text>
      <List size="sm" mt={4}>
        {ordered.slice(0, MAX_SHOWN).map(({ email, text }) => (
          <List.Item key={email}>
            <b>{email === own ? `${email} (you)` : email}</b>
            {text && <RevealedText>{`: ${text}.`}</RevealedText>}
          </List.Item>
        ))}
        {rest.length > 0 && <List.Item>{someOf(rest, 200)}</List.Item>}
      </List>
    </div>
  );
}
