import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Navigate, useLocation } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/api-client.js';
import { isRefusal } from '../api/api-error.js';
import { Failure, Loading, NotFound } from '../components/page-states.js';
import { asksForCode } from '../features/session/code-input.js';
import { LinkCodeForm } from '../features/session/link-code-form.js';
import { replaceSession } from '../features/session/session-queries.js';

export function SignInLinkPage(): ReactNode {
  const token = useLocation({ select: ({ hash }) => hash });
  const client = useQueryClient();
  // A query, though it spends the link: that way it is sent once, however often this renders.
  const { isSuccess, error, refetch } = useQuery({
    queryKey: ['sign-in-links', token],
    queryFn: async () => {
      const session = await bodyOf(api.POST('/api/v1/session/link', { body: { token } }));
      await replaceSession(client, session);
      return session.email;
    },
    enabled: token !== '',
    retry: false,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  if (isSuccess || !token) return <Navigate to="/" replace />;
  if (asksForCode(error)) return <LinkCodeForm token={token} />;
  if (isRefusal(error)) return <NotFound title="This link is not valid">{error.message}</NotFound>;
  return error ? <Failure error={error} onRetry={() => refetch()} /> : <Loading />;
}
