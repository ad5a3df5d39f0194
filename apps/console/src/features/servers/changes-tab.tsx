import { Alert, Badge, Button, Group, Pagination, Text } from '@mantine/core';
import { Check, EyeOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Server } from '../../api/api-types.js';
import { useChanges } from '../../api/definitions-hooks.js';
import type { Item } from '../../api/route-types.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { useWrite } from '../../api/writing-hooks.js';
import { Differences } from '../../components/differences.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { Empty, Loaded } from '../../components/loaded.js';
import { Card, Section } from '../../components/page.js';
import { RevealedText } from '../../text/revealed-text.js';

type Change = Item<'GET /servers/{label}/changes'>;

const PAGE_SIZE = 10;

export function ChangesTab({ server: { id, acceptChanges } }: { server: Server }): ReactNode {
  const changes = useChanges(id);
  if (changes.data?.items.length) return <Changes serverId={id} changes={changes.data.items} />;
  return (
    <Card>
      <Loaded from={changes}>
        {() => (
          <Empty icon={Check} color="teal" title="No changes are waiting">
            {acceptChanges === 'manual'
              ? 'When the server adds or changes a tool, the difference waits here to be accepted.'
              : 'This server’s changes are accepted at once, unless they have hidden text.'}
          </Empty>
        )}
      </Loaded>
    </Card>
  );
}

function Changes({ serverId, changes }: { serverId: string; changes: Change[] }): ReactNode {
  const [wantedPage, setPage] = useState(1);
  const isReadOnly = useIsReadOnly();
  const pages = Math.ceil(changes.length / PAGE_SIZE);
  const page = Math.min(wantedPage, pages);
  // Hidden text is accepted only beside its warning, which may be on another page.
  const plain = changes.filter(({ reason }) => !reason);
  const others = plain.length < changes.length ? ' without hidden text' : '';
  const accept = useWrite('POST /servers/{label}/changes/accept', { done: 'Accepted' });
  const button = (text: string, some: Change[], variant?: string): ReactNode =>
    !isReadOnly && (
      <Button
        variant={variant}
        disabled={accept.isPending}
        onClick={() => accept.mutate({ label: serverId, body: { ids: some.map(({ id }) => id) } })}
      >
        {text}
      </Button>
    );
  return (
    <>
      <Group justify="space-between">
        <Text size="sm" c="dimmed" flex="1 1 18rem">
          The model reads these definitions. Until {isReadOnly ? 'a manager accepts' : 'you accept'} them, a
          new tool is withheld and a changed one needs review.
        </Text>
        {plain.length > 1 && button(`Accept all ${plain.length}${others}`, plain)}
      </Group>
      <ErrorAlert error={accept.error} />
      {changes.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((change) => (
        <Section
          key={change.id}
          title={change.name}
          actions={
            <>
              <Badge color={change.accepted ? 'yellow' : 'indigo'}>
                {change.accepted ? 'Changed' : 'New'}
              </Badge>
              {button(change.reason ? 'Accept anyway' : 'Accept', [change], 'default')}
            </>
          }
        >
          {change.reason && (
            <Alert
              color="red"
              mb="sm"
              icon={<EyeOff size={18} />}
              title="The model would read text that people cannot see"
            >
              <RevealedText>{change.reason}</RevealedText>
            </Alert>
          )}
          <Differences change={change} />
        </Section>
      ))}
      <Pagination
        hideWithOnePage
        size="sm"
        total={pages}
        value={page}
        onChange={setPage}
        withControls={false}
      />
    </>
  );
}
