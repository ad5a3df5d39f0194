import { Alert, Badge, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Person } from '../../api/api-types.js';
import { useAll, useRead } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { DataTable, Subject } from '../../components/data-table.js';
import { ConfirmButton, DialogButton, LOOKS } from '../../components/dialog-buttons.js';
import { PlaceButton } from '../../components/links.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { TermBadge } from '../../components/terms.js';
import { withEnd } from '../../components/until-fields.js';
import { pausablePerson } from '../pause/pausables.js';
import { PauseButton, ReasonButton } from '../pause/pause-controls.js';
import { NoPasswordNotice } from '../session/password-form.js';
import { useSession } from '../session/session-context.js';
import { signInMethodsQuery } from '../session/session-queries.js';
import { EndingAccess, useHoldings } from './ending-access.js';
import { EraseButton } from './erase-button.js';
import { FactorResetForm } from './factor-reset-form.js';
import { InvitationsSection } from './invitations-section.js';
import { EditPersonForm, InviteForm } from './person-form.js';
import { RemovalsSection } from './removals-section.js';
import { ResetForm } from './reset-form.js';
import { ROLES } from './role-terms.js';

export function PeopleTab(): ReactNode {
  const { isAdmin, seesAll } = useWorkspace();
  const people = useAll('GET /people', {});
  const invite = isAdmin && (
    <DialogButton label="Invite" title="Invite a person">
      {(close) => <InviteForm onClose={close} />}
    </DialogButton>
  );
  return (
    <>
      <NoPasswordNotice />
      {isAdmin && people.data?.some(({ lacksRefreshToken }) => lacksRefreshToken) && (
        <Alert color="yellow" role="note" title="The identity provider gave no refresh token for some people">
          Toolgate cannot ask whether they have left, so they keep their access until their sign-in runs out,
          by default after 12 hours. Allow refresh tokens for Toolgate at the provider, and remove a leaver
          here too.
        </Alert>
      )}
      <Section
        title="People"
        description={!isAdmin && 'Admins invite people and change their roles.'}
        actions={
          isAdmin && (
            <>
              <EraseButton />
              {invite}
            </>
          )
        }
        isFlush
      >
        <Loaded from={people}>
          {(rows) => (
            <DataTable
              noun="people"
              rows={rows}
              keyOf={({ id }) => id}
              searchIn={({ email, role, groups }) => [email, ROLES[role].label, ...groups].join(' ')}
              empty={null}
              columns={[
                { title: 'Person', cell: (person) => <PersonName person={person} /> },
                {
                  title: 'Groups',
                  cell: ({ groups, groupsUntil }) =>
                    groups.map((name) => withEnd(name, groupsUntil)).join('; ') || null,
                },
                { title: 'Role', kind: 'fit', cell: ({ role }) => <TermBadge term={ROLES[role]} /> },
                {
                  title: 'Actions',
                  kind: 'actions',
                  cell: (person) => (
                    <>
                      <PlaceButton
                        to="timeline"
                        search={{ person: person.email }}
                        aria-label={`Timeline of ${person.email}`}
                        {...LOOKS.row}
                      >
                        Timeline
                      </PlaceButton>
                      {isAdmin && <PersonActions person={person} />}
                    </>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Section>
      {seesAll && <InvitationsSection />}
      {seesAll && <RemovalsSection />}
    </>
  );
}

function PersonName({
  person: {
    email,
    suspended,
    paused,
    pauseReason,
    canSignIn,
    lacksRefreshToken,
    hasSecondFactor,
    lacksSecondFactor,
  },
}: {
  person: Person;
}): ReactNode {
  const isSelf = useSession().email === email;
  const isRequired = useRead('GET /', {}).data?.requireSecondFactor;
  return (
    <Subject
      detail={
        suspended ? 'Single sign-on no longer gives them access. Nothing of theirs is deleted.' : pauseReason
      }
    >
      {email}
      {isSelf && <Badge color="gray">You</Badge>}
      {suspended && <Badge color="red">Suspended</Badge>}
      {paused && <Badge color="yellow">Paused</Badge>}
      {lacksRefreshToken && <Badge color="yellow">No refresh token</Badge>}
      {hasSecondFactor && <Badge color="teal">Second factor</Badge>}
      {isRequired && lacksSecondFactor && <Badge color="yellow">Needs a second factor</Badge>}
      {!canSignIn && <Badge color="gray">Has not signed up</Badge>}
    </Subject>
  );
}

function PersonActions({ person }: { person: Person }): ReactNode {
  const { id, email, canSignIn, usesSso } = person;
  const isSelf = useSession().email === email;
  const { data: methods } = useQuery(signInMethodsQuery);
  const canHavePassword = canSignIn && methods?.password && !(usesSso && methods.sso);
  const holdings = useHoldings();
  const [newOwner, setNewOwner] = useState('');
  return (
    <>
      <PauseButton of={pausablePerson(person)} isInRow />
      {person.paused && <ReasonButton of={pausablePerson(person)} look="row" />}
      {canHavePassword && (
        <DialogButton label="Reset password" title={`Reset password for ${email}`} look="row">
          {(close) => <ResetForm email={email} onClose={close} />}
        </DialogButton>
      )}
      {person.hasSecondFactor && (
        <DialogButton label="Reset factor" title={`Reset factor for ${email}`} look="row">
          {(close) => <FactorResetForm email={email} onClose={close} />}
        </DialogButton>
      )}
      <DialogButton label="Edit" title={`Edit ${email}`} look="row">
        {(close) => <EditPersonForm person={person} onClose={close} />}
      </DialogButton>
      <ConfirmButton
        label="Remove"
        title={`Remove ${email}`}
        isBlocked={!holdings.data}
        action={(workspace) =>
          request(workspace, 'DELETE /people/{person}', {
            person: id,
            query: { handOverTo: newOwner || undefined },
          })
        }
      >
        <Stack gap="sm">
          {isSelf && (
            <Alert color="yellow">This is you. You lose your access to this workspace at once.</Alert>
          )}
          <span>
            Their rules, quotas, personal servers, accounts and portable agents in this workspace are deleted
            with them.
          </span>
          <EndingAccess person={person} newOwner={newOwner} onNewOwnerChange={setNewOwner} />
        </Stack>
      </ConfirmButton>
    </>
  );
}
