import { List, ScrollArea, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Item } from '../../api/route-types.js';
import { countOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';

/** Names the sign-ins that something is about to end. */
export function EndedSignIns({ signIns }: { signIns: Item<'GET /servers/{label}/sign-ins'>[] }): ReactNode {
  if (signIns.length === 0) return null;
  return (
    <div>
      <Text size="sm" fw={600}>
        This ends {countOf(signIns.length, 'sign-in')}:
      </Text>
      <ScrollArea.Autosize mah={200} type="auto" viewportProps={{ tabIndex: 0 }}>
        <List size="sm">
          {signIns.map(({ person }) => (
            <List.Item key={person}>
              <RevealedText>{person ?? 'The workspace’s, which everybody’s calls use'}</RevealedText>
            </List.Item>
          ))}
        </List>
      </ScrollArea.Autosize>
    </div>
  );
}
