import { Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Issuers } from '../../api/api-error.js';
import type { GrantKind } from '../../api/api-types.js';
import { useRead } from '../../api/reading-hooks.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { SecretInput } from '../../components/form.js';
import { Snippet } from '../../components/snippet.js';

interface IssuerDialogProps {
  label: string;
  grant: GrantKind;
  issuers: Issuers;
  onConfirmed(): void;
  onClose(): void;
}

/** Shows a server's manager both issuers, and pins the one that its metadata names. */
export function IssuerDialog({ label, grant, issuers, onConfirmed, onClose }: IssuerDialogProps): ReactNode {
  const [clientSecret, setClientSecret] = useState('');
  const { data: server } = useRead('GET /servers/{label}', { label });
  const { data: signIns } = useRead('GET /servers/{label}/sign-ins', { label });
  const whose = signIns?.items.map(({ person }) => person ?? 'the workspace').join(', ');
  const pin = useWrite('PATCH /servers/{label}', { onSuccess: onConfirmed });
  const auth = {
    type: 'oauth',
    grant,
    issuer: issuers.named,
    clientSecret: clientSecret || undefined,
  } as const;
  return (
    <ConfirmationDialog
      opened
      title="Trust another issuer?"
      confirmLabel="Trust and connect"
      submission={pin}
      onConfirm={() => pin.mutate({ label, body: { auth } })}
      onClose={onClose}
    >
      <Text>
        The authorization server calls itself by another name than expected. Some hosted services do that, and
        so would an impostor. Go on only if both belong to the service.
      </Text>
      <Snippet label="Expected">{issuers.expected}</Snippet>
      <Snippet label="Named in its metadata">{issuers.named}</Snippet>
      <Text>
        Toolgate will then accept no other issuer for this server.
        {whose && ` This ends the sign-in of ${whose}.`}
      </Text>
      {server?.auth.hasClientSecret && (
        <SecretInput
          label="Client secret"
          description="Enter it again, since it will be sent to this issuer."
          value={clientSecret}
          onChange={(event) => setClientSecret(event.currentTarget.value)}
        />
      )}
    </ConfirmationDialog>
  );
}
