import { TextInput } from '@mantine/core';

import { Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import type { Item } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { useChange } from '../../api/writing-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { Empty, Loaded, together } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { useRebasedForm } from '../../components/rebased-form-hook.js';
import { untilOf } from '../../components/until-fields.js';
import { AssignedLabels, AssignmentFields } from '../connections/assignment-fields.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { RemoveGroupButton } from './remove-group-button.js';

type Group = Item<'GET /groups'>;

export function GroupsSection(): ReactNode {
  const { isAdmin } = useWorkspace();
  const reading = together(useAll('GET /groups', {}), useAll('GET /people', {}));
  const create = isAdmin && (
    <DialogButton label="Create group" title="Create a group">
      {(close) => <GroupForm onClose={close} />}
    </DialogButton>
  );
  return (
    <Section
      title="Groups"
      description="A group’s people can use what it is given, and rules can name it. Add people to it under People."
      actions={create}
      isFlush
    >
      <Loaded from={reading}>
        {([groups, people]) => (
          <DataTable
            noun="groups"
            rows={groups}
            keyOf={({ id }) => id}
            searchIn={({ name }) => name}
            empty={<Empty icon={Users} title="No groups" />}
            columns={[
              { title: 'Group', cell: ({ name }) => <Subject>{name}</Subject> },
              { title: 'Is given', cell: (group) => <AssignedLabels assignments={group} /> },
              {
                title: 'People',
                kind: 'fit',
                cell: ({ name }) => people.filter((person) => person.groups.includes(name)).length,
              },
              { title: 'Actions', kind: 'actions', cell: (group) => <GroupActions group={group} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function GroupActions({ group }: { group: Group }): ReactNode {
  const { name } = group;
  const { isAdmin } = useWorkspace();
  return (
    <>
      <DialogButton label="Edit" title={`Edit ${name}`} look="row">
        {(close) => <GroupForm group={group} onClose={close} />}
      </DialogButton>
      {isAdmin && <RemoveGroupButton name={name} />}
    </>
  );
}

function GroupForm({ group, onClose }: { group?: Group; onClose(): void }): ReactNode {
  const form = useRebasedForm({
    name: group?.name ?? '',
    servers: group?.servers ?? [],
    accounts: group?.accounts ?? [],
    until: group?.until ?? {},
  });
  const { name, servers, accounts, until } = form.values;
  const body = { servers, accounts, until: untilOf([...servers, ...accounts], until) };
  const save = useChange<void, Group>(
    (workspace) =>
      group
        ? request(workspace, 'PATCH /groups/{name}', { name, body })
        : request(workspace, 'POST /groups', { body: { name, ...body } }),
    { done: 'Group saved', onSuccess: onClose },
  );
  return (
    <Form
      submitLabel={group ? 'Save' : 'Create group'}
      submission={save}
      onSubmit={save.mutate}
      onCancel={onClose}
    >
      {!group && (
        <TextInput label="Name" required maxLength={64} data-autofocus {...form.getInputProps('name')} />
      )}
      <AssignmentFields form={form} />
    </Form>
  );
}
