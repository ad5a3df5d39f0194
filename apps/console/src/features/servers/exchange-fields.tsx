import { Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { FieldRow, MoreFields, SecretInput } from '../../components/form.js';
import { type Term, TermSelect } from '../../components/terms.js';
import type { ServerValues } from './server-values.js';

const FLOWS: Record<ServerValues['flow'], Term> = {
  rfc8693: { label: 'Standard (RFC 8693)', description: 'Give the issuer or the token endpoint below.' },
  on_behalf_of: {
    label: 'Microsoft Entra, on behalf of',
    description: 'Give the issuer or the token endpoint below, and an audience or a scope.',
  },
  id_jag: {
    label: 'Enterprise-managed (ID-JAG)',
    description: 'The client below is the one at the server’s own authorization server.',
  },
};

const TOKEN_TYPES: Record<ServerValues['subjectTokenType'], Term> = {
  access_token: { label: 'Access token' },
  id_token: { label: 'ID token' },
  jwt: { label: 'Access token, declared as a JWT' },
};

interface Props {
  form: UseFormReturnType<ServerValues>;
  stored?: Server['auth'];
  /** The fields of the OAuth client. */
  children: ReactNode;
}

export function ExchangeFields({ form, stored, children }: Props): ReactNode {
  const isIdJag = form.values.flow === 'id_jag';
  return (
    <>
      <FieldRow>
        <TermSelect label="Flow" terms={FLOWS} {...form.getInputProps('flow')} />
        {!isIdJag && (
          <>
            <TermSelect
              label="Token to exchange"
              terms={TOKEN_TYPES}
              {...form.getInputProps('subjectTokenType')}
            />
            <TextInput label="Audience" {...form.getInputProps('audience')} />
            <TextInput label="Resource" {...form.getInputProps('resource')} />
          </>
        )}
      </FieldRow>
      {children}
      {isIdJag && (
        <MoreFields label="Use another client at the identity provider">
          <Text size="sm">
            Without one, Toolgate asks as the client of single sign-on. An ID token that a platform sends
            needs the client that it was issued to.
          </Text>
          <FieldRow>
            <TextInput label="Provider’s token endpoint" {...form.getInputProps('idpTokenEndpoint')} />
            <TextInput
              label="Provider’s client ID"
              autoComplete="off"
              {...form.getInputProps('idpClientId')}
            />
            <SecretInput
              label="Provider’s client secret"
              isStored={stored?.hasIdpClientSecret}
              required={false}
              {...form.getInputProps('idpClientSecret')}
            />
          </FieldRow>
        </MoreFields>
      )}
    </>
  );
}
