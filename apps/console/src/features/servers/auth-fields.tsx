import { ActionIcon, Button, Checkbox, Group, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Server } from '../../api/api-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { FieldRow, MoreFields, SecretInput } from '../../components/form.js';
import { type Term, TermSelect } from '../../components/terms.js';
import { GRANT_KINDS } from '../connections/connection-values.js';
import { RedirectUri } from '../grants/redirect-uri.js';
import { ExchangeFields } from './exchange-fields.js';
import { ProofChoice } from './proof-fields.js';
import { OwnTokenFields } from './own-token-fields.js';
import type { ServerValues } from './server-values.js';

export const AUTH_TYPES: Record<ServerValues['authType'], Term> = {
  none: { label: 'None', description: 'If the server asks for a sign-in, Toolgate finds out and offers it.' },
  bearer: { label: 'Bearer token' },
  headers: { label: 'Custom headers' },
  oauth: { label: 'OAuth', description: 'Somebody signs in at the service, after saving.' },
  client_credentials: { label: 'OAuth client credentials', description: 'Nobody signs in.' },
  forward_user_token: {
    label: 'The person’s own token',
    description:
      'A platform sends it with each call. An admin must list the server’s origin in the settings.',
  },
  token_exchange: {
    label: 'Token exchange',
    description:
      'Each person’s sign-in is traded for a token for this server. Only admins set it, and must list the server’s origin in the settings.',
  },
};

interface FieldsProps {
  form: UseFormReturnType<ServerValues>;
  stored?: Server['auth'];
}

export function AuthFields({ form, stored, isPersonal }: FieldsProps & { isPersonal: boolean }): ReactNode {
  const { authType } = form.values;
  const takesToken = authType === 'bearer' || authType === 'headers';
  const isOwn = takesToken && form.values.grant === 'per_person';
  // Where each person had their own, there is no shared token to keep.
  const kept = stored?.type === authType && !(takesToken && stored.grant) ? stored : undefined;
  const { isAdmin } = useWorkspace();
  const { token_exchange: _exchange, ...forAll } = AUTH_TYPES;
  const types =
    (isAdmin && !isPersonal) || [authType, stored?.type].includes('token_exchange') ? AUTH_TYPES : forAll;
  return (
    <>
      <FieldRow>
        <TermSelect label="Authentication" terms={types} {...form.getInputProps('authType')} />
        {takesToken && (!isPersonal || isOwn) && <OwnTokenFields form={form} />}
        {authType === 'bearer' && !isOwn && (
          <SecretInput label="Token" isStored={Boolean(kept)} {...form.getInputProps('token')} />
        )}
        {authType === 'oauth' && !isPersonal && (
          <TermSelect label="Whose account" terms={GRANT_KINDS} {...form.getInputProps('grant')} />
        )}
      </FieldRow>
      {authType === 'headers' && !isOwn && <HeaderFields form={form} stored={kept} />}
      {authType === 'client_credentials' && <ClientFields form={form} stored={kept} />}
      {authType === 'token_exchange' && (
        <ExchangeFields form={form} stored={kept}>
          <ClientFields form={form} stored={kept} />
        </ExchangeFields>
      )}
      {authType === 'oauth' && (
        <MoreFields label="Use a client of your own">
          <RedirectUri />
          <ClientFields form={form} stored={kept} />
        </MoreFields>
      )}
    </>
  );
}

function HeaderFields({ form, stored }: FieldsProps): ReactNode {
  const { headers } = form.values;
  return (
    <>
      {headers.map((_header, index) => (
        <Group key={index} align="end" gap="xs" wrap="nowrap">
          <TextInput
            label="Header"
            placeholder="X-Api-Key"
            required
            flex={2}
            {...form.getInputProps(`headers.${index}.name`)}
          />
          <SecretInput
            label="Value"
            description={null}
            isStored={Boolean(stored)}
            flex={3}
            {...form.getInputProps(`headers.${index}.value`)}
          />
          <ActionIcon
            variant="default"
            size={36}
            aria-label={`Remove header ${index + 1}`}
            disabled={headers.length === 1}
            onClick={() => form.removeListItem('headers', index)}
          >
            <X size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        w="fit-content"
        leftSection={<Plus size={14} />}
        onClick={() => form.insertListItem('headers', { name: '', value: '' })}
      >
        Add header
      </Button>
    </>
  );
}

function ClientFields({ form, stored }: FieldsProps): ReactNode {
  const signsIn = form.values.authType === 'oauth';
  const isStored = Boolean(stored?.hasClientSecret);
  // The server has no say in where a person's token is exchanged, or for what.
  const asksServer = form.values.authType !== 'token_exchange' || form.values.flow === 'id_jag';
  const discovered = { placeholder: asksServer ? 'Found by Toolgate' : undefined };
  return (
    <>
      <ProofChoice form={form} />
      <FieldRow>
        <TextInput
          label="Client ID"
          required={!signsIn}
          autoComplete="off"
          {...form.getInputProps('clientId')}
        />
        {!form.values.clientAuth && (
          <SecretInput
            label="Client secret"
            isStored={isStored}
            required={!signsIn && !isStored}
            {...form.getInputProps('clientSecret')}
          />
        )}
        <TextInput
          label="Scope"
          placeholder={asksServer ? 'What the server suggests' : undefined}
          {...form.getInputProps('scope')}
        />
        <TextInput label="Issuer" {...discovered} {...form.getInputProps('issuer')} />
        {signsIn && (
          <TextInput
            label="Authorization endpoint"
            {...discovered}
            {...form.getInputProps('authorizationEndpoint')}
          />
        )}
        <TextInput label="Token endpoint" {...discovered} {...form.getInputProps('tokenEndpoint')} />
      </FieldRow>
      <Checkbox
        label="Send the resource parameter"
        {...form.getInputProps('sendResource', { type: 'checkbox' })}
      />
    </>
  );
}
