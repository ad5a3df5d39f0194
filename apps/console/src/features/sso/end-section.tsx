import { Button, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action-hook.js';
import { isRefusal } from '../../api/api-error.js';
import { useChange } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { Placeholder } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { Consequences } from './consequences.js';
import { ForceCheckbox } from './force-checkbox.js';
import { previewSso, removeSso } from './operator-client.js';

export function EndSection({ adminKey, onEnded }: { adminKey: string; onEnded(): void }): ReactNode {
  const [isForced, setForced] = useState(false);
  const preview = useAction({ mutationFn: () => previewSso(adminKey, null) });
  const end = useChange<void, unknown>(() => removeSso(adminKey, isForced), {
    done: 'Single sign-on ended',
    onSuccess: onEnded,
  });

  function close(): void {
    preview.reset();
    end.reset();
    setForced(false);
  }

  return (
    <>
      <Section
        title="End single sign-on"
        description="Everybody who signs in this way is suspended, in every workspace."
        actions={
          <Button variant="default" onClick={() => preview.mutate()}>
            End it
          </Button>
        }
      >
        {preview.error && <ErrorAlert error={preview.error} />}
      </Section>
      <ConfirmationDialog
        opened={preview.isPending || preview.isSuccess}
        title="End single sign-on?"
        confirmLabel="End it"
        color="red"
        isBlocked={!preview.data}
        submission={end}
        onConfirm={() => end.mutate()}
        onClose={close}
      >
        {preview.data ? <Consequences preview={preview.data} /> : <Placeholder />}
        <Text size="sm">
          {preview.data?.suspended.length === 0 && 'Nobody is suspended. '}
          The settings, the mappings and the client secret are deleted.
        </Text>
        {(isForced || isRefusal(end.error, 409)) && <ForceCheckbox checked={isForced} onChange={setForced} />}
      </ConfirmationDialog>
    </>
  );
}
