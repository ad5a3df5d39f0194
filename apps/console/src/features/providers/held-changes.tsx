import { Button, Group, Stack, Text } from '@mantine/core';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { RevealedText } from '../../text/revealed-text.js';
import { type Change, ChangeList } from './change-list.js';

/** How the API ends a refusal that an admin may overrule. */
const OVERRULE = / Change its rules first, or force.*/;

export const WHILE_HELD =
  'Until an admin accepts them, a new operation is withheld, a changed one needs review, and a removed one has no tool.';

/** What a new import of a provider has brought, and nobody has accepted yet. */
export function HeldChanges({ providerId: id }: { providerId: string }): ReactNode {
  const { isAdmin } = useWorkspace();
  const changes = useRead('GET /providers/{id}/changes', { id });
  const accept = useWrite('POST /providers/{id}/changes/accept', { done: 'Accepted' });
  const force = useWrite('POST /providers/{id}/changes/accept', {
    done: 'Accepted',
    onSuccess: () => accept.reset(),
  });
  const refusal = accept.error?.message ?? '';
  const button = (text: string, some: Change[], variant?: string): ReactNode =>
    isAdmin && (
      <Button
        variant={variant}
        disabled={accept.isPending}
        onClick={() => {
          force.reset();
          accept.mutate({ id, body: { ids: some.map((each) => each.id) } });
        }}
      >
        {text}
      </Button>
    );
  return (
    <Stack>
      {!OVERRULE.test(refusal) && <ErrorAlert error={accept.error} />}
      <Loaded from={changes}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Check} color="teal" title="No changes are waiting">
              When the provider is imported again, the difference waits here to be accepted.
            </Empty>
          ) : (
            <>
              <Group justify="space-between">
                <Text size="sm" c="dimmed" flex="1 1 18rem">
                  These are for all accounts of the provider. {WHILE_HELD}
                </Text>
                {items.length > 1 && button(`Accept all ${items.length}`, items)}
              </Group>
              <ChangeList changes={items} actionOf={(change) => button('Accept', [change], 'default')} />
            </>
          )
        }
      </Loaded>
      <ConfirmationDialog
        opened={OVERRULE.test(refusal)}
        title="Accept although more may be permitted?"
        confirmLabel="Accept anyway"
        color="red"
        submission={force}
        onConfirm={() => force.mutate({ ...accept.variables!, query: { force: 'true' } })}
        onClose={accept.reset}
      >
        <Text size="sm">
          <RevealedText>{refusal.replace(OVERRULE, '')}</RevealedText>
        </Text>
      </ConfirmationDialog>
    </Stack>
  );
}
