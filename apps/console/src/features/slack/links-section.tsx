import { NativeSelect, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';

export function LinksSection(): ReactNode {
  const { isAdmin } = useWorkspace();
  const add = (
    <DialogButton label="Link a person" title="Link a person">
      {(close) => <LinkForm onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Linked people"
      description="A click counts only from these Slack users, and only if their person may decide that call."
      actions={isAdmin && add}
      isFlush
    >
      <Loaded from={useAll('GET /slack/links', {})}>
        {(rows) => (
          <DataTable
            noun="links"
            rows={rows}
            keyOf={({ person }) => person}
            empty={
              <Empty icon={Link2} title="Nobody is linked yet">
                People link themselves under My capabilities, Slack.
              </Empty>
            }
            columns={[
              { title: 'Person', cell: ({ person, userId }) => <Subject detail={userId}>{person}</Subject> },
              {
                title: 'Linked',
                cell: ({ vouchedBy }) => (vouchedBy ? `On the word of ${vouchedBy}` : 'With their own code'),
              },
              {
                title: 'Actions',
                kind: 'actions',
                cell: ({ person }) => isAdmin && <UnlinkButton person={person} look="row" />,
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function UnlinkButton({ person, look }: { person: string; look: 'row' | 'plain' }): ReactNode {
  return (
    <ConfirmButton
      label="Unlink"
      title={`Unlink ${person}`}
      look={look}
      action={(workspace) => request(workspace, 'DELETE /slack/links/{person}', { person })}
    >
      Clicks of this Slack user no longer count. What they have decided stands.
    </ConfirmButton>
  );
}

function LinkForm({ onClose }: { onClose(): void }): ReactNode {
  const { data: people = [] } = useAll('GET /people', {});
  const form = useForm({ initialValues: { person: '', userId: '' } });
  const save = useWrite('PUT /slack/links/{person}', { onSuccess: onClose });
  const { person, userId } = form.values;
  return (
    <Form
      submitLabel="Link"
      submission={save}
      onSubmit={() => save.mutate({ person, body: { userId } })}
      onCancel={onClose}
    >
      <NativeSelect
        label="Person"
        data={[{ value: '', label: 'Choose a person' }, ...people.map(({ email }) => email)]}
        required
        data-autofocus
        {...form.getInputProps('person')}
      />
      <TextInput
        label="Slack member ID"
        description="“Copy member ID” in their Slack profile."
        placeholder="U0123456789"
        required
        {...form.getInputProps('userId')}
      />
      <Text size="sm" c="dimmed">
        This Slack user will decide as that person, in place of any who does now. The link rests on your word,
        so it ends when you are no longer an admin.
      </Text>
    </Form>
  );
}
