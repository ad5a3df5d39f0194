import { MultiSelect, TagsInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAll, useRead } from '../../api/reading-hooks.js';
import type { Answer, Item } from '../../api/route-types.js';
import { request } from '../../api/workspace-client.js';
import { changedFields, useWrite } from '../../api/writing-hooks.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { type Term, TermBadge, TermSelect } from '../../components/terms.js';

type Workspace = Answer<'GET /'>;
type PersonalConnection = Item<'GET /personal-connections'>;

const WHO: Record<Workspace['personalConnections'], Term> = {
  everyone: { label: 'Everyone' },
  groups: { label: 'Managers and some groups' },
  managers: { label: 'Managers' },
  nobody: { label: 'Nobody' },
};

export function PersonalTab(): ReactNode {
  const workspace = useRead('GET /', {});
  const connections = useAll('GET /personal-connections', {});
  return (
    <>
      <Section
        title="What is allowed"
        description="Personal servers and accounts that do not fit are stopped at once, and work again when they do. Nothing is deleted."
      >
        <Loaded from={workspace}>{(found) => <LimitsForm workspace={found} />}</Loaded>
      </Section>
      <Section title="Personal servers and accounts" isFlush>
        <Loaded from={connections}>
          {(rows) => (
            <DataTable
              noun="personal connections"
              rows={rows}
              keyOf={({ id }) => id}
              searchIn={(each) => `${each.label} ${each.host} ${each.owner} ${stateOf(each).label}`}
              empty={<Empty icon={UserRound} title="Nobody has one" />}
              columns={[
                { title: 'Label', cell: ({ label, host }) => <Subject detail={host}>{label}</Subject> },
                { title: 'Owner', cell: ({ owner }) => owner },
                { title: 'Status', kind: 'fit', cell: (each) => <TermBadge term={stateOf(each)} /> },
                { title: 'Actions', kind: 'actions', cell: (each) => <SwitchButton connection={each} /> },
              ]}
            />
          )}
        </Loaded>
      </Section>
    </>
  );
}

function stateOf({ enabled, switchedOff, stopReason }: PersonalConnection): Term {
  if (switchedOff) return { label: 'Switched off', color: 'red' };
  if (stopReason) return { label: 'Not allowed', color: 'yellow', description: stopReason };
  return enabled ? { label: 'On', color: 'teal' } : { label: 'Disabled by its owner' };
}

function LimitsForm({ workspace }: { workspace: Workspace }): ReactNode {
  const { personalConnections, personalGroups, personalHosts } = workspace;
  const form = useForm({ initialValues: { personalConnections, personalGroups, personalHosts } });
  const groups = useAll('GET /groups', {}).data?.map(({ name }) => name);
  const save = useWrite('PATCH /', { done: 'Saved', onSuccess: () => form.setInitialValues(form.values) });
  const submit = (): void => save.mutate({ body: changedFields(form.getInitialValues(), form.values) });
  const hosts = form.values.personalHosts;
  return (
    <Form submitLabel="Save" submission={save} onSubmit={submit}>
      <TermSelect label="Who may have them" terms={WHO} {...form.getInputProps('personalConnections')} />
      {form.values.personalConnections === 'groups' && (
        <MultiSelect label="Groups" data={groups} searchable {...form.getInputProps('personalGroups')} />
      )}
      <TagsInput
        label="Hosts"
        description={
          hosts.includes('*')
            ? 'With * in this list, any host is allowed. Remove it to allow only the others.'
            : hosts.length === 0
              ? 'With an empty list, no host is allowed. * allows any.'
              : '*.example.com is every host below example.com. Without a port, any port is allowed.'
        }
        placeholder="mcp.example.com"
        {...form.getInputProps('personalHosts')}
      />
    </Form>
  );
}

function SwitchButton({
  connection: { id, label, owner, switchedOff },
}: {
  connection: PersonalConnection;
}): ReactNode {
  const verb = switchedOff ? 'Switch on' : 'Switch off';
  return (
    <ConfirmButton
      label={verb}
      title={`${verb} ${label} of ${owner}`}
      color={switchedOff ? 'indigo' : 'red'}
      action={(workspace) =>
        request(workspace, 'PATCH /personal-connections/{id}', { id, body: { enabled: switchedOff } })
      }
    >
      {switchedOff
        ? 'It is then as its owner left it, if the workspace allows it.'
        : 'Its calls fail, and its owner cannot enable it. They can still add another: to keep a host out, list the hosts that are allowed.'}
    </ConfirmButton>
  );
}
