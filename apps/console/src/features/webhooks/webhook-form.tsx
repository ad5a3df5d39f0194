import { Checkbox, Stack, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { Body } from '../../api/route-types.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { Form } from '../../components/form.js';
import { ShownOnce } from '../../components/snippet.js';
import { TermSelect } from '../../components/terms.js';
import { EVENTS, FORMATS, type Webhook } from './webhook-terms.js';

type Values = Required<Body<'POST /webhooks'>>;

export function NewWebhookForm({ onClose }: { onClose(): void }): ReactNode {
  const form = useForm<Values>({
    initialValues: {
      name: '',
      url: '',
      format: 'standard',
      events: ['approval-requested', 'approval-decided', 'tool-catalog-changed'],
    },
  });
  const add = useWrite('POST /webhooks');
  if (add.data)
    return (
      <ShownOnce label="Signing secret" secret={add.data.secret} onDone={onClose}>
        <Text size="sm" c="dimmed">
          The receiver can check each delivery with it, using any Standard Webhooks library.
        </Text>
      </ShownOnce>
    );
  return (
    <Form
      submitLabel="Add webhook"
      givesSecret
      submission={add}
      onSubmit={() => add.mutate({ body: { ...form.values, name: form.values.name.trim() || undefined } })}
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
      <TextInput
        label="Name"
        placeholder={URL.parse(form.values.url)?.host}
        {...form.getInputProps('name')}
      />
      <DeliveryFields form={form} />
    </Form>
  );
}

export function EditWebhookForm({ webhook, onClose }: { webhook: Webhook; onClose(): void }): ReactNode {
  const { id, name, url, format, events } = webhook;
  const [initialValues] = useState({ name, url, format, events } as Values);
  const form = useForm({ initialValues });
  const save = useWrite('PATCH /webhooks/{id}', { onSuccess: onClose });
  return (
    <Form
      submitLabel="Save"
      submission={save}
      onSubmit={() => save.mutate({ id, body: changedFields(initialValues, form.values) })}
      onCancel={onClose}
    >
      <TextInput label="Name" required data-autofocus {...form.getInputProps('name')} />
      <TextInput
        label="URL"
        description="The signing secret belongs to it. For another URL, add a webhook and remove this one."
        variant="filled"
        readOnly
        value={url}
      />
      <DeliveryFields form={form} />
    </Form>
  );
}

function DeliveryFields({ form }: { form: UseFormReturnType<Values> }): ReactNode {
  return (
    <>
      <TermSelect label="Format" terms={FORMATS} {...form.getInputProps('format')} />
      <Checkbox.Group label="Events" {...form.getInputProps('events')}>
        <Stack gap="xs" mt="xs">
          {Object.entries(EVENTS).map(([value, label]) => (
            <Checkbox key={value} value={value} label={label} />
          ))}
        </Stack>
      </Checkbox.Group>
    </>
  );
}
