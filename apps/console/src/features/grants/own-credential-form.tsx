import { ActionIcon, Alert, Button, Group, Text, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Grant } from '../../api/api-types.js';
import { useRead } from '../../api/reading-hooks.js';
import type { Answer } from '../../api/route-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { FormCard } from '../../components/form-card.js';
import { SecretInput } from '../../components/form.js';
import { PlaceLink } from '../../components/links.js';
import { LoadedPage } from '../../components/loaded.js';
import { formatTime } from '../../components/relative-time.js';

type OwnCredential = Answer<'GET /servers/{label}/credential'>;

interface Field {
  name: string;
  value: string;
  description?: string;
}

interface FormProps {
  label: string;
  grant: Grant;
}

/** Where a person enters their own token. What they have typed is dropped if it would now go elsewhere. */
export function OwnCredentialPage(props: FormProps): ReactNode {
  const own = useRead('GET /servers/{label}/credential', { label: props.label });
  return (
    <LoadedPage from={own} noun="Connection">
      {(found) => <OwnCredentialForm key={found.version} {...props} own={found} />}
    </LoadedPage>
  );
}

function OwnCredentialForm({ label, grant, own }: FormProps & { own: OwnCredential }): ReactNode {
  const { takes, version, hasCredential } = own;
  const [fields, setFields] = useState(() => blankFieldsOf(own, grant));
  const [isConfirming, confirmation] = useDisclosure();
  const enter = useWrite('PUT /servers/{label}/credential', {
    onSuccess: () => setFields(fields.map((field) => ({ ...field, value: '' }))),
  });
  const remove = useWrite('DELETE /servers/{label}/credential', {
    done: 'Your token was removed',
    onSuccess: confirmation.close,
  });
  const isManaged = useWorkspace().isManager || grant.personal;
  const values = Object.fromEntries(fields.map(({ name, value }) => [name.trim(), value]));
  const body = { version, [takes]: takes === 'token' ? fields[0]!.value : values };
  const whither = takes === 'secrets' ? '' : ` It is sent to ${grant.origin}.`;
  return (
    <>
      <FormCard
        title={`Connect ${grant.name}`}
        introduction={`Enter your own token. Only calls that are made for you use it, and it is never shown again.${whither}`}
        submitLabel={hasCredential ? 'Replace token' : 'Connect'}
        submission={enter}
        onSubmit={() => enter.mutate({ label, body })}
      >
        {own.status === 'needs_reconnect' && (
          <Alert color="red" role="status">
            The service has refused the token that you entered on {formatTime(own.enteredAt!)}. Enter another.
          </Alert>
        )}
        {own.status === 'connected' && (
          <Alert color="teal" role="status">
            It is connected, with the token that you entered on {formatTime(own.enteredAt!)}.
          </Alert>
        )}
        <Fields
          fields={fields}
          isFree={takes === 'headers' && own.headerNames.length === 0}
          onChange={setFields}
        />
        {hasCredential && (
          <Button variant="default" onClick={confirmation.open}>
            Remove token
          </Button>
        )}
        <PlaceLink to={isManaged ? `${grant.kind}s/${label}` : 'capabilities'} size="sm" underline="always">
          {isManaged ? `Go to the ${grant.kind}’s page` : 'Go to my capabilities'}
        </PlaceLink>
      </FormCard>
      <ConfirmationDialog
        opened={isConfirming}
        title={`Remove your token for ${grant.name}?`}
        confirmLabel="Remove"
        color="red"
        submission={remove}
        onConfirm={() => remove.mutate({ label })}
        onClose={confirmation.close}
      >
        <Text>
          Your calls to it fail until you enter another. The token stays valid until you revoke it at the
          service.
        </Text>
      </ConfirmationDialog>
    </>
  );
}

/** With `isFree`, the person names the headers too. */
function Fields({
  fields,
  isFree,
  onChange,
}: {
  fields: Field[];
  isFree: boolean;
  onChange(fields: Field[]): void;
}): ReactNode {
  const edit = (index: number, change: Partial<Field>): void =>
    onChange(fields.with(index, { ...fields[index]!, ...change }));
  return (
    <>
      {fields.map(({ name, value, description }, index) => (
        <Group key={index} align="end" gap="xs" wrap="nowrap">
          {isFree && (
            <TextInput
              label="Header"
              placeholder="X-Api-Key"
              required
              flex={1}
              value={name}
              onChange={(event) => edit(index, { name: event.currentTarget.value })}
            />
          )}
          <SecretInput
            label={isFree ? 'Value' : name}
            description={description}
            flex={1}
            value={value}
            onChange={(event) => edit(index, { value: event.currentTarget.value })}
          />
          {fields.length > 1 && isFree && (
            <ActionIcon
              variant="default"
              size={36}
              aria-label={`Remove header ${index + 1}`}
              onClick={() => onChange(fields.toSpliced(index, 1))}
            >
              <X size={16} />
            </ActionIcon>
          )}
        </Group>
      ))}
      {isFree && (
        <Button
          variant="default"
          size="xs"
          w="fit-content"
          leftSection={<Plus size={14} />}
          onClick={() => onChange([...fields, { name: '', value: '' }])}
        >
          Add header
        </Button>
      )}
    </>
  );
}

function blankFieldsOf({ takes, headerNames, secrets }: OwnCredential, { kind }: Grant): Field[] {
  if (takes === 'token') return [{ name: kind === 'account' ? 'API key' : 'Token', value: '' }];
  if (takes === 'headers')
    return (headerNames.length > 0 ? headerNames : ['']).map((name) => ({ name, value: '' }));
  return secrets.map(({ name, expose, hosts }) => ({
    name,
    value: '',
    description: expose ? 'The server’s program holds it.' : `It is sent only to ${hosts.join(', ')}.`,
  }));
}
