import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { CodeName } from '../../components/facts.js';
import { MoreFields } from '../../components/form.js';

export const RESET_ENDS =
  'sessions, authorised clients, webhooks, open invitations and keys, also those made for agents and platforms';

export function ForgottenPassword(): ReactNode {
  return (
    <MoreFields label="Forgot your password, or never had one?">
      <Text size="sm">
        Toolgate sends no email. Ask an admin of your workspace for a reset link. They make it under Settings,
        People, with the admin key of whoever runs this Toolgate.
      </Text>
      <Text size="sm">
        If you are the admin and have that key, <CodeName>toolgate console --email ADDRESS</CodeName> prints a
        link that signs you in. Then set a new password under My capabilities. After{' '}
        <CodeName>npm start</CodeName>, leave out <CodeName>--email</CodeName> to be its first admin.
      </Text>
    </MoreFields>
  );
}
