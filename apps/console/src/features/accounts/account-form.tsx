import { Checkbox, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { Account, Provider } from '../../api/api-types.js';
import { useConnections } from '../../api/connection-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { FieldRow, Form, SecretInput } from '../../components/form.js';
import { useGoTo } from '../../components/links.js';
import { useRebasedForm } from '../../components/rebased-form-hook.js';
import { TermSelect } from '../../components/terms.js';
import { CertificateFields } from '../connections/certificate-fields.js';
import { placeOf } from '../connections/connection-controls.js';
import { AccessFields, LimitFields, NamingFields } from '../connections/connection-fields.js';
import { GRANT_KINDS, labelOf, TOKEN_GRANT_KINDS } from '../connections/connection-values.js';
import { EditForm } from '../connections/edit-form.js';
import { EvidenceFields } from '../connections/evidence-fields.js';
import { IdentityFields } from '../connections/identity-fields.js';
import { RedirectUri } from '../grants/redirect-uri.js';
import {
  ACCOUNT_AUTH_TYPES,
  accountSettingsOf,
  type AccountValues,
  accountValuesOf,
} from './account-values.js';

interface NewAccountProps {
  provider: Provider;
  startsPersonal: boolean;
  onClose(): void;
}

export function NewAccountForm({ provider, startsPersonal, onClose }: NewAccountProps): ReactNode {
  const goTo = useGoTo();
  const { isManager } = useWorkspace();
  const [personal, setPersonal] = useState(startsPersonal);
  const form = useForm({ initialValues: accountValuesOf(provider) });
  const all = useConnections();
  const add = useWrite('POST /accounts', { onSuccess: (account) => goTo(placeOf(account, all)) });
  const fixed = {
    provider: provider.id,
    label: labelOf(form.values),
    tenant: form.values.tenant || undefined,
    personal,
    assertIdentity: form.values.assertIdentity && !personal,
  };
  const submit = (): void => add.mutate({ body: { ...accountSettingsOf(form.values), ...fixed } });
  return (
    <Form submitLabel="Add account" submission={add} onSubmit={submit} onCancel={onClose}>
      <AccountFields form={form} provider={provider} isPersonal={personal} />
      <Checkbox
        label="For me alone"
        disabled={!isManager}
        checked={personal}
        onChange={() => setPersonal(!personal)}
      />
    </Form>
  );
}

export function EditAccountForm({ provider, account }: { provider: Provider; account: Account }): ReactNode {
  const workspace = useWorkspace().id;
  const form = useRebasedForm(accountValuesOf(provider, account));
  const save = useWrite('PATCH /accounts/{label}', {
    done: 'Account saved',
    onSuccess: (saved) => {
      form.setInitialValues(accountValuesOf(provider, saved));
      form.reset();
    },
  });
  const after = accountSettingsOf(form.values);
  const isDropped = account.status === 'needs_credential';
  const body = {
    ...changedFields(accountSettingsOf(form.getInitialValues()), after),
    ...(isDropped && { auth: after.auth, enabled: true }),
  };
  const edit = { label: account.id, body };
  return (
    <EditForm
      submitLabel={isDropped ? 'Save and enable' : 'Save'}
      edit={edit}
      preview={() => request(workspace, 'POST /accounts/{label}/preview', edit)}
      submission={save}
      onSave={() => save.mutate(edit)}
    >
      <AccountFields form={form} provider={provider} account={account} isPersonal={account.personal} />
      <LimitFields form={form} />
      <EvidenceFields form={form} isPersonal={account.personal} />
    </EditForm>
  );
}

interface AccountFieldsProps {
  form: UseFormReturnType<AccountValues>;
  provider: Provider;
  account?: Account;
  isPersonal: boolean;
}

function AccountFields({ form, provider, account, isPersonal }: AccountFieldsProps): ReactNode {
  const { authType } = form.values;
  const isStored = account?.auth.type === authType && account.status !== 'needs_credential';
  const offered = [
    ...provider.authTypes,
    'composio' as const,
    ...(provider.custom ? ['none' as const] : []),
  ].map((type) => [type, ACCOUNT_AUTH_TYPES[type]] as const);
  return (
    <>
      <NamingFields form={form} isNew={!account} />
      {provider.tenant && (
        <TextInput
          label={provider.tenant.suffixes ? 'Your host' : 'Tenant (optional)'}
          placeholder={provider.tenant.example}
          description={
            provider.tenant.suffixes
              ? 'It cannot be changed.'
              : 'Its id or domain, which a single-tenant app needs. It cannot be changed.'
          }
          required={Boolean(provider.tenant.suffixes)}
          disabled={Boolean(account)}
          {...form.getInputProps('tenant')}
        />
      )}
      <FieldRow>
        <TermSelect
          label="Authentication"
          terms={Object.fromEntries(offered)}
          {...form.getInputProps('authType')}
        />
        {authType === 'api_key' && (!isPersonal || form.values.grant === 'per_person') && (
          <TermSelect label="Whose credential" terms={TOKEN_GRANT_KINDS} {...form.getInputProps('grant')} />
        )}
        {authType === 'api_key'
          ? form.values.grant === 'shared' && (
              <SecretInput
                label="Key"
                isStored={isStored && !account?.auth.grant}
                {...(provider.apiKeyHint && { description: provider.apiKeyHint })}
                {...form.getInputProps('key')}
              />
            )
          : !isPersonal &&
            authType !== 'none' && (
              <TermSelect label="Whose account" terms={GRANT_KINDS} {...form.getInputProps('grant')} />
            )}
      </FieldRow>
      {authType === 'oauth' && (
        <>
          <RedirectUri />
          <FieldRow>
            <TextInput label="Client ID" required autoComplete="off" {...form.getInputProps('clientId')} />
            <SecretInput label="Client secret" isStored={isStored} {...form.getInputProps('clientSecret')} />
          </FieldRow>
          <TextInput
            label="OAuth scopes (optional)"
            placeholder="The provider’s usual ones"
            description={account && 'After a change, it must be connected again.'}
            {...form.getInputProps('scope')}
          />
        </>
      )}
      {authType === 'composio' && (
        <FieldRow>
          <TextInput
            label="Auth config ID"
            placeholder="ac_…"
            required
            autoComplete="off"
            {...form.getInputProps('authConfigId')}
          />
          <SecretInput label="Composio API key" isStored={isStored} {...form.getInputProps('apiKey')} />
        </FieldRow>
      )}
      <CertificateFields form={form} stored={account?.clientCertificate} />
      {provider.custom && !isPersonal && <IdentityFields form={form} connection={account} />}
      <AccessFields form={form} isPersonal={isPersonal} />
    </>
  );
}
