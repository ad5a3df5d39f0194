import { NativeSelect, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Identity } from '../../api/api-types.js';
import { instanceQuery } from '../../api/instance-query.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { CodeName } from '../../components/facts.js';
import { Form } from '../../components/form.js';

const SOURCES = [
  { value: 'discovery', label: 'Fetched from the issuer' },
  { value: 'ca', label: 'Fetched from an issuer that has its own CA' },
  { value: 'jwks', label: 'Given here' },
];

function keySetOf(text: string): Identity['jwks'] {
  try {
    return JSON.parse(text) as Identity['jwks'];
  } catch {
    return null;
  }
}

export function NeedsWorkspace(): ReactNode {
  return (
    <>
      Another workspace had it first, and gets its calls unless they have{' '}
      <CodeName>{`X-Toolgate-Workspace: ${useWorkspace().id}`}</CodeName>
    </>
  );
}

interface IdentityFormProps {
  agent: string;
  /** Only where its keys come from can be changed. */
  identity?: Identity;
  onClose(): void;
}

export function IdentityForm({ agent, identity, onClose }: IdentityFormProps): ReactNode {
  const { data: instance } = useQuery(instanceQuery);
  const ownAudience = instance && `${instance.edgeUrl}/workspaces/`;
  const workspace = useWorkspace();
  const form = useForm({
    initialValues: {
      issuer: identity?.issuer ?? '',
      subject: identity?.subject ?? '',
      audience: identity?.audience ?? '',
      source: identity?.jwks ? 'jwks' : identity?.ca ? 'ca' : 'discovery',
      ca: identity?.ca ?? '',
      jwks: identity?.jwks ? JSON.stringify(identity.jwks, null, 2) : '',
    },
    validate: {
      jwks: (text, { source }) => (source === 'jwks' && !keySetOf(text) ? 'This is not JSON.' : null),
    },
  });
  const add = useWrite('POST /agents/{name}/identities', { onSuccess: onClose });
  const { source, ca, jwks, ...claims } = form.values;
  const submit = (): void => {
    if (identity && !form.isDirty()) return onClose();
    if (form.validate().hasErrors) return;
    const trust = source === 'ca' ? { ca } : source === 'jwks' ? { jwks: keySetOf(jwks) } : {};
    add.mutate({ name: agent, body: { ...claims, ...trust } });
  };
  const claim = { required: true, disabled: Boolean(identity), spellCheck: false };
  return (
    <Form
      submitLabel={identity ? 'Save' : 'Add identity'}
      submission={add}
      onSubmit={submit}
      onCancel={onClose}
    >
      <Text size="sm">
        {identity
          ? 'If you change where its keys come from, you count as its maker, and it ends with your membership.'
          : 'A token must have exactly these three values. The identity ends with your membership, as a key does.'}
      </Text>
      <TextInput
        label="Issuer"
        placeholder="https://token.actions.githubusercontent.com"
        data-autofocus
        {...claim}
        {...form.getInputProps('issuer')}
      />
      <TextInput
        label="Subject"
        placeholder="repo:acme/shop:ref:refs/heads/main"
        {...claim}
        {...form.getInputProps('subject')}
      />
      <TextInput
        label="Audience"
        description={
          ownAudience &&
          !identity &&
          `Use one that is for Toolgate alone. No other workspace can register ${ownAudience}${workspace.id}`
        }
        {...claim}
        {...form.getInputProps('audience')}
      />
      <NativeSelect label="The issuer’s public keys" data={SOURCES} {...form.getInputProps('source')} />
      {source === 'ca' && (
        <Textarea label="CA certificate, in PEM" required rows={6} {...form.getInputProps('ca')} />
      )}
      {source === 'jwks' && (
        <Textarea
          label="Key set, in JSON"
          description="Give it again whenever the issuer changes its keys."
          required
          rows={6}
          {...form.getInputProps('jwks')}
        />
      )}
    </Form>
  );
}
