import { List, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Provider } from '../../api/api-types.js';
import { useRead } from '../../api/reading-hooks.js';
import { useWrite } from '../../api/writing-hooks.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { Form } from '../../components/form.js';
import { PlaceLink } from '../../components/links.js';
import { Loaded } from '../../components/loaded.js';
import { countOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';

export function RemoveProvider({ provider: { id, name } }: { provider: Provider }): ReactNode {
  return (
    <DialogButton label="Remove" title={`Remove the provider ${name}`} look="row">
      {(close) => <Removal id={id} onClose={close} />}
    </DialogButton>
  );
}

/** Personal accounts are removed along with it only once they have been shown. */
function Removal({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const remove = useWrite('DELETE /providers/{id}', { done: 'Provider removed', onSuccess: onClose });
  return (
    <Loaded from={useRead('GET /providers/{id}/accounts', { id }, { enabled: !remove.isPending })}>
      {({ items }) => {
        const shared = items.filter(({ owner }) => !owner);
        if (shared.length > 0)
          return (
            <Stack gap="xs">
              First remove the workspace’s own accounts of it:
              {shared.map(({ label }) => (
                <PlaceLink
                  key={label}
                  to={`accounts/${label}`}
                  search={{ tab: 'settings' }}
                  underline="always"
                >
                  {label}
                </PlaceLink>
              ))}
            </Stack>
          );
        const force = items.length > 0 ? 'true' : undefined;
        return (
          <Form
            submitLabel={force ? `Remove with ${countOf(items.length, 'account')}` : 'Remove'}
            submission={remove}
            onSubmit={() => remove.mutate({ id, query: { force } })}
            onCancel={onClose}
          >
            {force
              ? 'These personal accounts are removed with it, with their credentials and rules:'
              : 'No account uses it. To have it back, you would import its document again.'}
            {force && (
              <List size="sm">
                {items.map(({ label, owner }) => (
                  <List.Item key={label + owner}>
                    <CodeName>{label}</CodeName> of <RevealedText>{owner!}</RevealedText>
                  </List.Item>
                ))}
              </List>
            )}
          </Form>
        );
      }}
    </Loaded>
  );
}
