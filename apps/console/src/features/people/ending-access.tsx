import { NativeSelect, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Key, Person, Role } from '../../api/api-types.js';
import { useAll } from '../../api/reading-hooks.js';
import type { Item } from '../../api/route-types.js';
import { Loaded, type Reading, together } from '../../components/loaded.js';
import { isService } from '../inspections/inspection-terms.js';
import { KeyList } from '../keys/key-list.js';
import { keyStatusOf } from '../keys/key-terms.js';

interface EndingAccessProps {
  person: Person;
  /** They stay, and only stop being an admin. */
  isDemotion?: boolean;
  /** Who gets their keys and webhooks, or '' for nobody. */
  newOwner: string;
  onNewOwnerChange(email: string): void;
}

/** All that can end with a person, and who could take it over. */
export function useHoldings(): Reading<
  [
    Key[],
    Item<'GET /invitations'>[],
    Person[],
    Item<'GET /webhooks'>[],
    Item<'GET /slack/links'>[],
    Item<'GET /audit/sinks'>[],
    Item<'GET /inspections'>[],
  ]
> {
  return together(
    useAll('GET /keys', {}),
    useAll('GET /invitations', {}),
    useAll('GET /people', {}),
    useAll('GET /webhooks', {}),
    useAll('GET /slack/links', {}),
    useAll('GET /audit/sinks', {}),
    useAll('GET /inspections', {}),
  );
}

/** What stops when a person is removed or stops being an admin, with the choice to hand their keys and webhooks to somebody. */
export function EndingAccess({
  person,
  isDemotion = false,
  newOwner,
  onNewOwnerChange,
}: EndingAccessProps): ReactNode {
  const holdings = useHoldings();
  const [, invitations = [], people = [], allWebhooks = [], links = [], sinks = [], inspections = []] =
    holdings.data ?? [];
  const vouchedFor = links.filter(({ vouchedBy }) => vouchedBy === person.email).map((link) => link.person);
  const webhookUrls = allWebhooks.filter(({ owner }) => owner === person.email).map(({ url }) => url);
  const sinkUrls = sinks.filter(({ owner }) => owner === person.email).map(({ url }) => url);
  const serviceUrls = inspections
    .filter(({ service }) => service?.owner === person.email)
    .flatMap(({ detect }) => detect.filter(isService).map(({ url }) => url));
  const invited = invitations.filter(({ madeBy }) => madeBy === person.email).map(({ email }) => email);
  const isConcerned = (key: Key): boolean =>
    Boolean(keyStatusOf(key).isActive) && (isDemotion ? key.kind === 'platform' : true);
  return (
    <Loaded from={holdings}>
      {([all]) => {
        const theirs = all.filter((key) => isConcerned(key) && key.owner === person.email);
        const transferable = theirs.filter((key) => !key.person);
        const roles: Role[] =
          webhookUrls.length + serviceUrls.length > 0 || transferable.some(({ kind }) => kind === 'platform')
            ? ['admin']
            : ['admin', 'power_user'];
        const candidates = people.filter(
          ({ id, role, suspended }) => id !== person.id && !suspended && roles.includes(role),
        );
        const unknown = all.filter((key) => isConcerned(key) && !key.madeBy && !key.person);
        return (
          <Stack gap="sm">
            {transferable.length + webhookUrls.length + serviceUrls.length > 0 && (
              <NativeSelect
                label={`Hand their ${isDemotion ? 'platform' : 'agent and platform'} keys${webhookUrls.length > 0 ? ' and webhooks' : ''}${serviceUrls.length > 0 ? ' and outside services' : ''} to`}
                data={[{ value: '', label: 'Nobody: revoke them' }, ...candidates.map(({ email }) => email)]}
                value={newOwner}
                onChange={(event) => onNewOwnerChange(event.currentTarget.value)}
              />
            )}
            <KeyList keys={newOwner ? theirs.filter((key) => key.person) : theirs}>
              These keys stop working at once:
            </KeyList>
            <KeyList keys={newOwner ? transferable : []}>
              These go on working. {person.email} may have kept a copy, so replace them soon:
            </KeyList>
            {webhookUrls.length > 0 && (
              <Text size="sm">
                {newOwner
                  ? 'Their webhooks go on getting events, so check who has these URLs'
                  : 'Their webhooks are removed'}
                : {webhookUrls.join(', ')}.
              </Text>
            )}
            {sinkUrls.length > 0 && (
              <Text size="sm">
                Their audit sinks go on getting the log, so adopt or remove them: {sinkUrls.join(', ')}.
              </Text>
            )}
            {serviceUrls.length > 0 && (
              <Text size="sm">
                {newOwner
                  ? 'Their outside services go on being sent what calls hold, so check who has these URLs'
                  : 'Their outside services end, and the calls that those inspect fail until an admin gives a URL again'}
                : {serviceUrls.join(', ')}.
              </Text>
            )}
            {invited.length > 0 && <Text size="sm">Their open invitations end: {invited.join(', ')}.</Text>}
            {vouchedFor.length > 0 && (
              <Text size="sm">The Slack links that rest on their word end: {vouchedFor.join(', ')}.</Text>
            )}
            <KeyList keys={person.role === 'member' ? [] : unknown}>
              These go on working, since their maker is unknown:
            </KeyList>
          </Stack>
        );
      }}
    </Loaded>
  );
}
