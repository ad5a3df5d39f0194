import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { isRefusal } from '../api/api-error.js';
import { useRead } from '../api/reading-hooks.js';
import { useIsReadOnly } from '../api/workspace-context.js';
import { useAddressQuery } from '../components/address-hook.js';
import { LoadedPage } from '../components/loaded.js';
import { Denied } from '../components/page-states.js';
import { LabelChoice } from '../features/connections/label-choice.js';
import { ConnectForm } from '../features/grants/connect-form.js';
import { OwnCredentialPage } from '../features/grants/own-credential-form.js';

export function ConnectPage(): ReactNode {
  const { label } = useParams({ from: '/signed-in/workspaces/$workspace/connect/$label' });
  const [{ for: person }] = useAddressQuery();
  const grant = useRead('GET /servers/{label}/grant', { label, query: { for: person } });
  if (useIsReadOnly()) return <Denied title="You cannot connect this">An auditor changes nothing.</Denied>;
  const denied = <Denied title="You cannot connect this">{grant.error?.message}</Denied>;
  if (isRefusal(grant.error, 403)) return denied;
  if (isRefusal(grant.error, 409))
    return (
      <LabelChoice
        label={label}
        destinationOf={({ id }) => ({ to: `connect/${id}`, search: person ? { for: person } : undefined })}
        otherwise={denied}
      />
    );
  return (
    <LoadedPage from={grant} noun="Connection">
      {(found) =>
        found.takesCredential ? (
          <OwnCredentialPage label={label} grant={found} />
        ) : (
          <ConnectForm label={label} person={person} grant={found} />
        )
      }
    </LoadedPage>
  );
}
