import { Checkbox, NumberInput, TagsInput, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import type { Answer } from '../../api/route-types.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { FieldRow, Form } from '../../components/form.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { TermSelect } from '../../components/terms.js';
import { pausableWorkspace } from '../pause/pausables.js';
import { PauseButton } from '../pause/pause-controls.js';
import { EFFECTS } from '../policy/policy-terms.js';
import { LackingManagers } from './lacking-managers.js';

export function WorkspaceSection(): ReactNode {
  const workspace = useRead('GET /', {});
  const isReadOnly = useIsReadOnly();
  return (
    <>
      <Section
        title="Workspace"
        description={workspace.data && `Its id in the API is “${workspace.data.id}”.`}
      >
        <Loaded from={workspace}>{(found) => <WorkspaceForm workspace={found} />}</Loaded>
      </Section>
      {!isReadOnly && (
        <Section
          title="Stop all calls"
          description="A pause refuses every call in this workspace and cancels those that run. Nothing is deleted."
          actions={workspace.data && <PauseButton of={pausableWorkspace(workspace.data)} />}
        />
      )}
    </>
  );
}

function WorkspaceForm({
  workspace: { id, createdAt, paused, pauseReason, ...settings },
}: {
  workspace: Answer<'GET /'>;
}): ReactNode {
  const form = useForm({ initialValues: settings });
  const save = useWrite('PATCH /', {
    done: 'Workspace saved',
    onSuccess: () => form.setInitialValues(form.values),
  });
  const submit = (): void => save.mutate({ body: changedFields(form.getInitialValues(), form.values) });
  return (
    <Form submitLabel="Save" submission={save} onSubmit={submit}>
      <FieldRow>
        <TextInput label="Name" required maxLength={100} {...form.getInputProps('name')} />
        <TermSelect
          label="Effect when no rule or connection says otherwise"
          terms={EFFECTS}
          {...form.getInputProps('defaultEffect')}
        />
      </FieldRow>
      <NumberInput
        label="Seconds without a call after which a caller’s marks lapse"
        description="It should outlast the longest pause in a conversation."
        required
        min={1}
        allowDecimal={false}
        {...form.getInputProps('markQuietSeconds')}
      />
      <TagsInput
        label="Origins to which people’s own tokens may be forwarded"
        placeholder="https://app.example.com"
        {...form.getInputProps('tokenForwardingOrigins')}
      />
      <Checkbox
        label="Keep the arguments of every call in the audit log"
        description="Otherwise only those of reviewed calls are kept. A simulation needs them to judge conditions."
        {...form.getInputProps('auditArguments', { type: 'checkbox' })}
      />
      <Checkbox
        label="Keep the result of every call in the audit log"
        description="Up to 64 KiB of each, after redaction. Admins and auditors can read them, and each reading is recorded."
        {...form.getInputProps('auditResults', { type: 'checkbox' })}
      />
      <Checkbox
        label="Let managers read the arguments of calls to personal servers and accounts"
        description="For calls made from now on. Admins and auditors can then also read the results that are kept. Members are told so beside their personal connections."
        {...form.getInputProps('sharePersonalArguments', { type: 'checkbox' })}
      />
      <Checkbox
        label="Require a second factor of admins and power users"
        description="Of those who sign in by password. For single sign-on, require it at the identity provider."
        {...form.getInputProps('requireSecondFactor', { type: 'checkbox' })}
      />
      {form.values.requireSecondFactor && <LackingManagers />}
    </Form>
  );
}
