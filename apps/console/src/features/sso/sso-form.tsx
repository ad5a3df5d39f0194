import {
  ActionIcon,
  Alert,
  Button,
  Checkbox,
  Fieldset,
  Group,
  NativeSelect,
  Stack,
  TagsInput,
  Text,
  TextInput,
} from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import { isRefusal } from '../../api/api-error.js';
import type { Sso, SsoInput, SsoPreview } from '../../api/api-types.js';
import { instanceQuery } from '../../api/instance-query.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useChange } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { FieldRow, Form, MoreFields, SecretInput } from '../../components/form.js';
import { Snippet } from '../../components/snippet.js';
import { TermSelect } from '../../components/terms.js';
import { countOf } from '../../text/formats.js';
import { ROLES } from '../people/role-terms.js';
import { concernsAnybody, Consequences } from './consequences.js';
import { ForceCheckbox } from './force-checkbox.js';
import { previewSso, saveSso, type Unlocked } from './operator-client.js';
import { TestControls } from './test-controls.js';

/** `parameters` is as in a URL's query. */
type Values = Omit<Required<SsoInput>, 'parameters'> & { parameters: string };

function valuesOf(sso: Sso | null): Values {
  const { redirectUris, withoutRefreshToken, parameters, ...stored } = sso ?? {};
  return {
    name: '',
    issuer: '',
    clientId: '',
    clientSecret: '',
    scopes: ['openid', 'email', 'profile', 'offline_access'],
    groupsClaim: 'groups',
    trustEmails: false,
    passwordSignIn: true,
    mappings: [],
    ...stored,
    parameters: new URLSearchParams(parameters).toString(),
  };
}

export function SsoForm({
  unlocked: { key, sso, workspaces },
  onSaved,
}: {
  unlocked: Unlocked;
  onSaved(sso: Sso): void;
}): ReactNode {
  const form = useForm({ initialValues: valuesOf(sso) });
  const { data: instance } = useQuery(instanceQuery);
  const [isForced, setForced] = useState(false);
  const settings = {
    ...form.values,
    parameters: Object.fromEntries(new URLSearchParams(form.values.parameters.trim())),
  };
  const [toConfirm, setToConfirm] = useState<SsoPreview>();
  const save = useChange<void, Sso>(() => saveSso(key, settings, isForced), {
    done: 'Single sign-on saved',
    onSuccess: onSaved,
  });
  const preview = useAction<SsoPreview, object>({
    mutationFn: () => previewSso(key, settings),
    onMutate: () => save.reset(),
    onSuccess: (found, checked): void => {
      // The fields can be edited while the answer is awaited.
      if (JSON.stringify(checked) !== JSON.stringify(settings)) preview.mutate(settings);
      else if (concernsAnybody(found)) setToConfirm(found);
      else save.mutate();
    },
  });
  const submission = {
    isPending: preview.isPending || save.isPending,
    error: toConfirm ? null : (preview.error ?? save.error),
  };
  const force = (isForced || isRefusal(save.error, 409)) && (
    <ForceCheckbox checked={isForced} onChange={setForced} />
  );
  const redirectUris = sso?.redirectUris ?? (instance ? [`${instance.adminUrl}/oauth/sso/callback`] : []);
  const isAnotherClient = sso && (sso.issuer !== form.values.issuer || sso.clientId !== form.values.clientId);
  return (
    <Form submitLabel="Save" submission={submission} onSubmit={() => preview.mutate(settings)}>
      {sso && sso.withoutRefreshToken > 0 && (
        <Alert color="yellow" role="note">
          The provider gave no refresh token for {countOf(sso.withoutRefreshToken, 'account')}, so Toolgate
          cannot ask whether they have left. Allow the refresh token grant and the scope offline_access for
          this client.
        </Alert>
      )}
      {redirectUris.length > 0 && (
        <Snippet label="Register a confidential client with this redirect URI">
          {redirectUris.join('\n')}
        </Snippet>
      )}
      <FieldRow>
        <TextInput
          label="Name"
          description="Shown on the sign-in button."
          required
          maxLength={50}
          {...form.getInputProps('name')}
        />
        <TextInput
          label="Issuer"
          type="url"
          placeholder="https://id.example.com"
          required
          {...form.getInputProps('issuer')}
        />
        <TextInput label="Client ID" required autoComplete="off" {...form.getInputProps('clientId')} />
        <SecretInput
          label="Client secret"
          isStored={Boolean(sso) && !isAnotherClient}
          {...form.getInputProps('clientSecret')}
        />
      </FieldRow>
      {isAnotherClient && (
        <Alert color="yellow">A new issuer or client suspends everybody until they sign in again.</Alert>
      )}
      {sso && sso.groupsClaim !== form.values.groupsClaim && (
        <Alert color="yellow">
          Toolgate does not know yet what the new groups claim holds. Whoever it gives no mapped group is
          suspended, so test it first.
        </Alert>
      )}
      <MappingFields form={form} workspaces={workspaces} />
      <Checkbox
        label="People may also sign in with a password"
        description="Without this, passwords, invitations and their sessions stop working, perhaps your own."
        {...form.getInputProps('passwordSignIn', { type: 'checkbox' })}
      />
      <MoreFields label="Scopes and claims">
        <TagsInput label="Scopes" splitChars={[' ', ',']} {...form.getInputProps('scopes')} />
        <FieldRow>
          <TextInput label="Groups claim" {...form.getInputProps('groupsClaim')} />
          <TextInput
            label="Further parameters"
            placeholder="hd=example.com"
            {...form.getInputProps('parameters')}
          />
        </FieldRow>
        <Checkbox
          label="Take an address as verified if the provider does not say"
          description="Only for a provider where nobody can choose their address."
          {...form.getInputProps('trustEmails', { type: 'checkbox' })}
        />
      </MoreFields>
      <TestControls adminKey={key} settings={settings} />
      {!toConfirm && force}
      <ConfirmationDialog
        opened={toConfirm !== undefined}
        title={sso ? 'Change single sign-on?' : 'Switch single sign-on on?'}
        confirmLabel={sso ? 'Change it' : 'Switch it on'}
        submission={save}
        onConfirm={() => save.mutate()}
        onClose={() => setToConfirm(undefined)}
      >
        {toConfirm && <Consequences preview={toConfirm} />}
        {force}
      </ConfirmationDialog>
    </Form>
  );
}

function MappingFields({
  form,
  workspaces,
}: {
  form: UseFormReturnType<Values>;
  workspaces: string[];
}): ReactNode {
  const { id: workspace } = useWorkspace();
  const add = (): void =>
    form.insertListItem('mappings', { providerGroup: '', workspace, role: 'member', groups: [] });
  return (
    <Fieldset legend="Mappings" miw={0}>
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          A person joins each workspace for which a mapping matches one of their groups at the provider. *
          matches everybody.
        </Text>
        {form.values.mappings.map((_mapping, index) => {
          const field = (name: string): object => ({
            flex: '1 1 9rem',
            ...form.getInputProps(`mappings.${index}.${name}`),
          });
          return (
            <Group key={index} align="end" gap="xs">
              <TextInput label="Provider’s group" required {...field('providerGroup')} />
              <NativeSelect label="Workspace" data={workspaces} {...field('workspace')} />
              <TermSelect label="Role" description={null} terms={ROLES} {...field('role')} />
              <TagsInput label="Groups there" {...field('groups')} />
              <ActionIcon
                variant="default"
                size={36}
                aria-label={`Remove mapping ${index + 1}`}
                onClick={() => form.removeListItem('mappings', index)}
              >
                <X size={16} />
              </ActionIcon>
            </Group>
          );
        })}
        <Button variant="default" size="xs" w="fit-content" leftSection={<Plus size={14} />} onClick={add}>
          Add mapping
        </Button>
      </Stack>
    </Fieldset>
  );
}
