import { Alert, Checkbox, Group, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Shape } from '../../api/api-types.js';
import { request } from '../../api/workspace-client.js';
import { useChange } from '../../api/writing-hooks.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { JsonField } from '../../components/json/json-field.js';
import { checkedObjectText } from '../../components/json/object-text.js';
import { RevealedText } from '../../text/revealed-text.js';

export interface ShapedConnection {
  kind: 'server' | 'account';
  id: string;
  label: string;
}

interface ShapeFormProps {
  connection: ShapedConnection;
  /** The upstream's own name, or the id of the operation. */
  tool: string;
  shape?: Shape;
  onDone?(): void;
}

/** What the API says of an argument or a tool that the upstream does not list. */
const FORCE_ADVICE = ' If it is meant, add ?force=true.';

export function ShapeForm({
  connection: { kind, id, label },
  tool,
  shape,
  onDone,
}: ShapeFormProps): ReactNode {
  const hasFixed = Object.keys(shape?.fixedArguments ?? {}).length > 0;
  const [name, setName] = useState(shape?.name ?? '');
  const [description, setDescription] = useState(shape?.description ?? '');
  const [fixed, setFixed] = useState(hasFixed ? JSON.stringify(shape!.fixedArguments, null, 2) : '');
  const [force, setForce] = useState(false);
  const address = { label: id, name: tool };
  const save = useChange<void, unknown>(
    async (workspace) => {
      const body = { name: name.trim() || null, description: description.trim() || null };
      const exact = checkedObjectText(fixed.trim() || '{}', 'Fixed arguments');
      const input = { ...address, body, query: { force: force ? ('true' as const) : undefined } };
      // The arguments go as they were typed, so that their numbers keep every digit.
      const bodySerializer = (): string => `${JSON.stringify(body).slice(0, -1)},"fixedArguments":${exact}}`;
      return request(workspace, `PUT /${kind}s/{label}/tools/{name}`, input, { bodySerializer });
    },
    { done: 'Shape saved', isOfServer: true, onSuccess: onDone },
  );
  const isSlip = save.error?.message.endsWith(FORCE_ADVICE) ?? false;
  const error = isSlip ? new Error(save.error!.message.replace(FORCE_ADVICE, '')) : save.error;
  return (
    <Stack>
      {shape?.warnings.map((warning) => (
        <Alert key={warning} color="yellow" role="note">
          <RevealedText>{warning}</RevealedText>
        </Alert>
      ))}
      <Form
        submitLabel="Save shape"
        submission={{ isPending: save.isPending, error }}
        onSubmit={() => save.mutate()}
      >
        <Text size="sm" c="dimmed">
          This changes what models are shown. Rules, approvals and the audit log keep the tool’s own name.
        </Text>
        <TextInput
          label="Name for models"
          description={`Without ${label}__. Blank for its own.`}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Textarea
          label="Description for models"
          description="Blank for its own."
          autosize
          minRows={2}
          maxRows={10}
          value={description}
          onChange={(event) => setDescription(event.currentTarget.value)}
        />
        <JsonField
          label="Fixed arguments"
          description={`They leave the schema and go with every call, whatever the caller gives.${kind === 'account' ? ' Fields inside "body" can be fixed one by one.' : ''} They are no secrets: approvers and the audit log see them, and a caller can.`}
          placeholder='{ "owner": "acme" }'
          value={fixed}
          onChange={(event) => setFixed(event.currentTarget.value)}
        />
        {(isSlip || force) && (
          <Checkbox
            label="Save it although the upstream does not list this"
            checked={force}
            onChange={() => setForce(!force)}
          />
        )}
      </Form>
      {shape && (
        <Group justify="flex-end">
          <ConfirmButton
            label="Remove shape"
            title="Remove this shape"
            look="plain"
            done="Shape removed"
            isOfServer
            onSuccess={onDone}
            action={(workspace) => request(workspace, `DELETE /${kind}s/{label}/tools/{name}`, address)}
          >
            Models are shown the tool as the upstream has it
            {hasFixed ? ', and choose every argument themselves' : ''}.
          </ConfirmButton>
        </Group>
      )}
    </Stack>
  );
}
