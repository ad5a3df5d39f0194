import { List, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll } from '../../api/reading-hooks.js';
import { request } from '../../api/workspace-client.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { ConfirmButton } from '../../components/dialog-buttons.js';
import { CodeName } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { Section } from '../../components/page.js';
import { RevealedText } from '../../text/revealed-text.js';
import { FLOW_RULE, readsMarks } from '../policy/label-terms.js';
import { describeRule } from '../policy/rule-columns.js';

export function FlowSection(): ReactNode {
  const rules = useAll('GET /rules', {});
  const { isAdmin } = useWorkspace();
  const isAdded = rules.data?.some(
    ({ when, connection }) => when === FLOW_RULE.when && connection === FLOW_RULE.connection,
  );
  const add = (
    <ConfirmButton
      label="Add the preset"
      title="Review data flow on every connection"
      look="add"
      color="indigo"
      done="Rule added"
      action={(workspace) => request(workspace, 'POST /rules', { body: FLOW_RULE })}
    >
      <p>
        <CodeName>{FLOW_RULE.when}</CodeName>
      </p>
      Such calls then wait for a person. What callers have read until now does not count.
    </ConfirmButton>
  );
  return (
    <Section
      title="Following data between tools"
      description="One rule holds an outbound call once its caller has read both untrusted text and private data. Shipped providers come labelled. Label a server’s tools on its page: without labels they are not followed."
      actions={isAdmin && isAdded === false && add}
    >
      <Loaded from={rules}>
        {(all) => {
          const readers = all.filter(readsMarks);
          if (readers.length === 0)
            return (
              <Text size="sm">
                No rule that you can see reads marks.{!isAdmin && ' An admin can add the preset.'}
              </Text>
            );
          return (
            <Stack gap="xs">
              <Text size="sm">These rules read marks. Change them under Rules.</Text>
              <List size="sm">
                {readers.map((rule) => (
                  <List.Item key={rule.id}>
                    <RevealedText>{describeRule(rule).replace(/[\t\r\n]+/g, ' ')}</RevealedText>
                  </List.Item>
                ))}
              </List>
            </Stack>
          );
        }}
      </Loaded>
    </Section>
  );
}
