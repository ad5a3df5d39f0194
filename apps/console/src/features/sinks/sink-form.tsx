import { ActionIcon, Button, Group, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/writing-hooks.js';
import { Form, SecretInput } from '../../components/form.js';
import { TermSelect } from '../../components/terms.js';
import { type Sink, STARTS, TYPES } from './sink-terms.js';

interface Values extends Pick<Sink, 'name' | 'url' | 'type' | 'from'> {
  headers: { name: string; value: string }[];
}

const headersOf = ({ headers }: Values): Record<string, string> =>
  Object.fromEntries(headers.map(({ name, value }) => [name.trim(), value]));

export function NewSinkForm({ onClose }: { onClose(): void }): ReactNode {
  const form = useForm<Values>({
    initialValues: { name: '', url: '', type: 'http', from: 'beginning', headers: [] },
  });
  const add = useWrite('POST /audit/sinks', { onSuccess: onClose });
  const { values } = form;
  return (
    <Form
      submitLabel="Add sink"
      submission={add}
      onSubmit={() =>
        add.mutate({ body: { ...values, name: values.name.trim() || undefined, headers: headersOf(values) } })
      }
      onCancel={onClose}
    >
      <TextInput
        label="URL"
        type="url"
        description="Kept in Vault."
        required
        autoComplete="off"
        data-autofocus
        {...form.getInputProps('url')}
      />
      <TextInput label="Name" placeholder={URL.parse(values.url)?.host} {...form.getInputProps('name')} />
      <TermSelect label="Type" terms={TYPES} {...form.getInputProps('type')} />
      <TermSelect label="Start from" terms={STARTS} {...form.getInputProps('from')} />
      <HeaderFields form={form} />
    </Form>
  );
}

export function EditSinkForm({ sink, onClose }: { sink: Sink; onClose(): void }): ReactNode {
  const [stored] = useState<Values>({
    ...sink,
    headers: sink.headerNames.map((name) => ({ name, value: '' })),
  });
  const form = useForm({ initialValues: stored });
  const save = useWrite('PATCH /audit/sinks/{id}', { onSuccess: onClose });
  const { name, url, headers } = form.values;
  const keepsHeaders =
    JSON.stringify(headers) === JSON.stringify(stored.headers) &&
    URL.parse(url)?.origin === URL.parse(stored.url)?.origin;
  const body = {
    name: name === stored.name ? undefined : name,
    url: url === stored.url ? undefined : url,
    headers: keepsHeaders ? undefined : headersOf(form.values),
  };
  return (
    <Form
      submitLabel="Save"
      submission={save}
      onSubmit={() => save.mutate({ id: sink.id, body })}
      onCancel={onClose}
    >
      <TextInput label="Name" required data-autofocus {...form.getInputProps('name')} />
      <TextInput
        label="URL"
        type="url"
        description="A new URL gets the log from where this one stopped. Give it whole, without ***."
        required
        autoComplete="off"
        {...form.getInputProps('url')}
      />
      {!keepsHeaders && stored.headers.length > 0 && headers.length > 0 && (
        <Text size="sm">The stored headers will be replaced, so give the value of each.</Text>
      )}
      <HeaderFields form={form} isStored={keepsHeaders} />
    </Form>
  );
}

function HeaderFields({
  form,
  isStored,
}: {
  form: UseFormReturnType<Values>;
  isStored?: boolean;
}): ReactNode {
  return (
    <>
      {form.values.headers.map((_header, index) => (
        <Group key={index} align="end" gap="xs" wrap="nowrap">
          <TextInput
            label="Header"
            placeholder="Authorization"
            required
            flex={2}
            {...form.getInputProps(`headers.${index}.name`)}
          />
          <SecretInput
            label="Value"
            description={null}
            isStored={isStored}
            flex={3}
            {...form.getInputProps(`headers.${index}.value`)}
          />
          <ActionIcon
            variant="default"
            size={36}
            aria-label={`Remove header ${index + 1}`}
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
