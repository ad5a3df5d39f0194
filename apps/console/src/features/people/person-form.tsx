import { Alert, Checkbox, MultiSelect, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Person, Role } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import { useWrite } from '../../api/writing-hooks.js';
import { Form } from '../../components/form.js';
import { ShownOnce } from '../../components/snippet.js';
import { TermSelect } from '../../components/terms.js';
import { UntilFields, untilOf } from '../../components/until-fields.js';
import { useSession } from '../session/session-context.js';
import { signInMethodsQuery } from '../session/session-queries.js';
import { EndingAccess } from './ending-access.js';
import { ROLES } from './role-terms.js';

type RoleAndGroups = Pick<Person, 'role' | 'groups'>;

export function InviteForm({ onClose }: { onClose(): void }): ReactNode {
  const [email, setEmail] = useInputState('');
  // Only what is chosen is sent, so inviting somebody again keeps their role and groups.
  const [chosen, setChosen] = useState<Partial<RoleAndGroups>>({});
  const { data: invitations = [] } = useAll('GET /invitations', {});
  const { data: people = [] } = useAll('GET /people', {});
  const { data: methods } = useQuery(signInMethodsQuery);
  const isThem = (each: { email: string }): boolean => each.email === email.trim().toLowerCase();
  const known = [...invitations, ...people].find(isThem);
  const warning =
    methods?.password === false
      ? 'Passwords are turned off, so an invitation cannot be accepted. People join by the mappings of single sign-on.'
      : people.find(isThem)?.usesSso
        ? 'They use single sign-on, so they cannot accept an invitation.'
        : invitations.some(isThem) &&
          'They have an open invitation. Its link stops working when you create this one.';
  const [signsIn, setSignsIn] = useState(true);
  const invite = useWrite('POST /invitations');
  const add = useWrite('POST /people', { done: 'Person added', onSuccess: onClose });
  const submission = signsIn ? invite : add;
  if (invite.data)
    return (
      <ShownOnce label="Invitation link" secret={invite.data.url} onDone={onClose}>
        <Text size="sm" c="dimmed">
          Toolgate sends no email, so pass it on to {invite.data.email}. It works once, within a week.
        </Text>
      </ShownOnce>
    );
  return (
    <Form
      submitLabel={signsIn ? 'Create invitation' : 'Add person'}
      givesSecret={signsIn}
      submission={submission}
      onSubmit={() => submission.mutate({ body: { email, ...chosen } })}
      onCancel={onClose}
    >
      <TextInput
        label="Email"
        type="email"
        required
        autoComplete="off"
        data-autofocus
        value={email}
        onChange={setEmail}
      />
      <RoleAndGroupsFields
        values={{ role: 'member', groups: [], ...known, ...chosen }}
        onChange={(change) => setChosen({ ...chosen, ...change })}
      />
      <Checkbox
        label="They never sign in: only a platform acts for them"
        checked={!signsIn}
        onChange={() => setSignsIn(!signsIn)}
      />
      {signsIn && warning && <Alert color="yellow">{warning}</Alert>}
    </Form>
  );
}

export function EditPersonForm({ person, onClose }: { person: Person; onClose(): void }): ReactNode {
  const [chosen, setChosen] = useState<Partial<RoleAndGroups>>({});
  const [until, setUntil] = useState<Person['groupsUntil']>();
  const [newOwner, setNewOwner] = useState('');
  const save = useWrite('PATCH /people/{person}', { done: 'Person saved', onSuccess: onClose });
  const isSelf = useSession().email === person.email;
  const values = { ...person, ...chosen };
  const isDemotion = person.role === 'admin' && values.role !== 'admin';
  const submit = (): void =>
    save.mutate({
      person: person.id,
      body: {
        ...chosen,
        groupsUntil: until && untilOf(values.groups, until),
        handOverTo: isDemotion && newOwner ? newOwner : undefined,
      },
    });
  return (
    <Form submitLabel="Save" submission={save} onSubmit={submit} onCancel={onClose}>
      <RoleAndGroupsFields values={values} onChange={(change) => setChosen({ ...chosen, ...change })} />
      <UntilFields names={values.groups} value={until ?? person.groupsUntil} onChange={setUntil} />
      {person.isMapped && (
        <Alert color="yellow" role="note">
          Single sign-on decides their role and gives them groups. It undoes another role, and puts those
          groups back, within minutes. Change them at the identity provider or in the mappings. Groups that
          you add here stay.
        </Alert>
      )}
      {values.role === 'auditor' && person.role !== 'auditor' && (
        <Alert color="yellow" role="note">
          While they are an auditor, their personal keys, clients and personal connections do not work. Keys
          that they made for agents do, so replace those that they may have kept.
        </Alert>
      )}
      {isDemotion && isSelf && <Alert color="yellow">This is you. Only another admin can undo this.</Alert>}
      {isDemotion && (
        <EndingAccess person={person} isDemotion newOwner={newOwner} onNewOwnerChange={setNewOwner} />
      )}
    </Form>
  );
}

function RoleAndGroupsFields({
  values,
  onChange,
}: {
  values: RoleAndGroups;
  onChange(change: Partial<RoleAndGroups>): void;
}): ReactNode {
  const { data: all = [] } = useAll('GET /groups', {});
  return (
    <>
      <TermSelect
        label="Role"
        terms={ROLES}
        value={values.role}
        onChange={(event) => onChange({ role: event.currentTarget.value as Role })}
      />
      <MultiSelect
        label="Groups"
        data={all.map(({ name }) => name)}
        value={values.groups}
        onChange={(groups) => onChange({ groups })}
      />
    </>
  );
}
