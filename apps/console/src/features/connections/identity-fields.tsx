import { Checkbox, Stack, Text } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Connection } from '../../api/api-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { Snippet } from '../../components/snippet.js';
import type { ConnectionValues } from './connection-values.js';

interface IdentityFieldsProps {
  form: Pick<UseFormReturnType<ConnectionValues>, 'getInputProps'>;
  /** As it is stored. */
  connection?: Connection;
}

export function IdentityFields({ form, connection }: IdentityFieldsProps): ReactNode {
  const { isAdmin } = useWorkspace();
  const input = form.getInputProps('assertIdentity', { type: 'checkbox' });
  const expected = connection?.identityAssertion;
  const sends =
    'Each request has a signed Toolgate-Identity header with the person, their groups and the agent.';
  return (
    <Stack gap="xs">
      <Checkbox
        label="Tell it who calls"
        description={isAdmin ? sends : `${sends} Only admins change this.`}
        disabled={!isAdmin}
        {...input}
      />
      {input.checked && (
        <Text size="sm">
          {expected
            ? 'It must check the header against all three of these.'
            : 'Once this is saved, its settings show what it must check the header against.'}
        </Text>
      )}
      {input.checked && expected && (
        <>
          <Snippet label="Issuer of statements">{expected.issuer}</Snippet>
          <Snippet label="Audience of statements">{expected.audience}</Snippet>
          <Snippet label="Public keys (JWKS)">{expected.jwksUrl}</Snippet>
        </>
      )}
    </Stack>
  );
}
