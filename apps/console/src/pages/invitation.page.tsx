import { useQuery } from '@tanstack/react-query';
import { useLocation } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/api-client.js';
import { isRefusal } from '../api/api-error.js';
import { Denied, Failure, Loading, NotFound } from '../components/page-states.js';
import { InvitationForm } from '../features/session/invitation-form.js';

export function InvitationPage(): ReactNode {
  // The token is in the fragment, which a browser sends to no server and so to no access log.
  const token = useLocation({ select: ({ hash }) => hash });
  const {
    data: invitation,
    error,
    refetch,
  } = useQuery({
    queryKey: ['invitations', token],
    queryFn: () => bodyOf(api.POST('/api/v1/invitations/inspect', { body: { token } })),
    enabled: token !== '',
    gcTime: 0,
  });
  if (!token || isRefusal(error, 400, 401, 404, 422)) {
    return (
      <NotFound title="This invitation is not valid">
        It has been used, has expired, has been replaced or withdrawn, or the link is incomplete. If you have
        accepted it, go on to sign in. Otherwise ask an admin of the workspace for a new one.
      </NotFound>
    );
  }
  if (!invitation) return error ? <Failure error={error} onRetry={() => refetch()} /> : <Loading />;
  if (invitation.obstacle)
    return <Denied title="This invitation cannot be accepted">{invitation.obstacle}</Denied>;
  return <InvitationForm key={token} token={token} invitation={invitation} />;
}
