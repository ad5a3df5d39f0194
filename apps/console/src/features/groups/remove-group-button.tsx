import { Alert, List, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useRead } from '../../api/reading-hooks.js';
import type { Answer } from '../../api/route-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { OpenButton } from '../../components/dialog-buttons.js';
import { Loaded } from '../../components/loaded.js';
import { countOf, someOf } from '../../text/formats.js';

export function RemoveGroupButton({ name }: { name: string }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const uses = useRead('GET /groups/{name}/uses', { name }, { enabled: opened });
  const remove = useWrite('DELETE /groups/{name}', { onSuccess: close });
  return (
    <>
      <OpenButton
        label="Remove"
        title={`Remove ${name}`}
        look="row"
        onClick={() => {
          remove.reset();
          open();
        }}
      />
      <ConfirmationDialog
        opened={opened}
        title={`Remove ${name}?`}
        confirmLabel="Remove"
        color="red"
        isBlocked={uses.data?.mappings.length !== 0}
        submission={remove}
        onConfirm={() => remove.mutate({ name })}
        onClose={close}
      >
        <Loaded from={uses}>{(found) => <Consequences uses={found} />}</Loaded>
      </ConfirmationDialog>
    </>
  );
}

function Consequences({ uses }: { uses: Answer<'GET /groups/{name}/uses'> }): ReactNode {
  const { mappings, people, invitations, agents, keys, rules, quotas, conditions } = uses;
  if (mappings.length > 0)
    return (
      <Alert color="yellow" title="It cannot be removed yet">
        Single sign-on gives this group to the provider’s {someOf(mappings)}. Take it out of the mappings
        first, in the tab Single sign-on. That needs the admin key.
      </Alert>
    );
  const consequences = [
    people.length > 0 && `These people lose what it gave them: ${someOf(people)}.`,
    invitations.length > 0 && `These invitations no longer give it: ${someOf(invitations)}.`,
    agents.length > 0 && `Its people can no longer act through: ${someOf(agents)}.`,
    keys.length > 0 && `These can no longer act for its people: ${someOf(keys)}.`,
    uses.allowsPersonalConnections && 'Personal connections that its people have only through it stop.',
    rules > 0 && `It takes ${countOf(rules, 'rule')} with it, including any that block.`,
    quotas > 0 && `It takes ${countOf(quotas, 'quota')} with it.`,
    conditions > 0 &&
      `It is named in the condition of ${countOf(conditions, 'rule')}, where nobody will be in it any more. Check them under Policy.`,
  ].filter((text) => text !== false);
  if (consequences.length === 0) return <Text size="sm">Nobody is in it, and nothing names it.</Text>;
  return (
    <List size="sm">
      {consequences.map((text) => (
        <List.Item key={text}>{text}</List.Item>
      ))}
    </List>
  );
}
