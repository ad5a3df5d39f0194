import { NativeSelect, Stack, Switch, Text, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Tool } from '../../api/api-types.js';
import { requestText } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { CodeName } from '../../components/facts.js';
import { Form } from '../../components/form.js';
import { JsonField } from '../../components/json/json-field.js';
import { checkedObjectText } from '../../components/json/object-text.js';
import { shorten } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { argumentsText, type Field, fieldsOf } from './argument-fields.js';
import { isRunning, useFollowedCall } from './call-hook.js';
import { TrialResult } from './trial-result.js';

export function TrialForm({ tool }: { tool: Tool }): ReactNode {
  const { id } = useWorkspace();
  const [fields] = useState(() => fieldsOf(tool.inputSchema));
  const [values, setValues] = useState<(string | undefined)[]>(() => fields?.map(() => undefined) ?? []);
  const [isJson, setIsJson] = useState(!fields);
  const [fieldError, setFieldError] = useState<string>();
  // What was typed as JSON is kept until a field is edited.
  const [json, setJson] = useState(fields ? undefined : '{}');
  const call = useAction({
    mutationFn: async () =>
      requestText(id, 'POST /calls', {
        // The call is asynchronous, so that the form does not wait while it is under review.
        body: { tool: tool.exposedName, async: true },
        exactArguments: isJson ? checkedObjectText(json!) : argumentsText(fields!, values),
      }),
  });
  const followed = useFollowedCall(call.data);

  function showJson(): void {
    try {
      setJson(json ?? argumentsText(fields!, values));
      setIsJson(true);
    } catch (error) {
      setFieldError((error as Error).message);
    }
  }

  function setField(index: number, value: string): void {
    setValues(values.with(index, value));
    setJson(undefined);
    setFieldError(undefined);
  }

  return (
    <Stack>
      <Form
        submitLabel="Call tool"
        submission={{ isPending: call.isPending || isRunning(followed.call), error: call.error }}
        onSubmit={call.mutate}
      >
        <Text size="sm" c="dimmed">
          This is a real call. It is made as you, under the workspace’s policy, and goes into the audit log.
        </Text>
        {!isJson ? (
          fields!.map((field, index) => (
            <ArgumentInput
              key={field.name}
              field={field}
              value={values[index] ?? ''}
              onChange={(value) => setField(index, value)}
            />
          ))
        ) : (
          <JsonField
            label="Arguments"
            value={json}
            onChange={(event) => setJson(event.currentTarget.value)}
          />
        )}
        {fields && (
          <Switch
            label="Write the arguments as JSON"
            checked={isJson}
            error={fieldError}
            onChange={() => (isJson ? setIsJson(false) : showJson())}
          />
        )}
      </Form>
      {followed.call && <TrialResult key={call.submittedAt} call={followed.call} error={followed.error} />}
    </Stack>
  );
}

function ArgumentInput({
  field,
  value,
  onChange,
}: {
  field: Field;
  value: string;
  onChange(value: string): void;
}): ReactNode {
  const { name, kind, choices, description, placeholder, isRequired } = field;
  const input = {
    label: (
      <>
        <CodeName>{name}</CodeName>
        {!isRequired && ' (optional)'}
      </>
    ),
    description: description && (
      <RevealedText>{shorten(description, 500).replace(/[\t\r\n]+/g, ' ')}</RevealedText>
    ),
    // An empty text is a value like any other.
    required: isRequired && kind !== 'text',
    value,
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  switch (kind) {
    case 'text':
      return <Textarea autosize maxRows={10} placeholder={placeholder} {...input} />;
    case 'number':
      return <TextInput placeholder={placeholder || 'A number'} {...input} />;
    case 'choice':
      return <NativeSelect data={['', ...choices]} {...input} />;
    case 'json':
      return <JsonField placeholder={placeholder || 'JSON'} {...input} />;
  }
}
