import { Badge, Group, Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Approval } from '../../api/api-types.js';
import { useWorkspace } from '../../api/workspace-context.js';
import { CodeName, Fact, Facts } from '../../components/facts.js';
import { formatTime, RelativeTime } from '../../components/relative-time.js';
import { TimelineLink } from '../../components/timeline-link.js';

const TARGET_LABELS: Record<string, string> = {
  'tools/call': 'Tool',
  'prompts/get': 'Prompt',
  'resources/read': 'Resource',
};

export function ApprovalFacts({ approval }: { approval: Approval }): ReactNode {
  const { method, tool, scopes, operations, status } = approval;
  const workspace = useWorkspace();
  const isRequest = scopes.length > 0;
  const [timeLabel, time] =
    status === 'pending' ? ['Expires', approval.expiresAt] : ['Requested', approval.createdAt];
  return (
    <Paper p="lg">
      <Facts>
        <Fact label={isRequest ? 'Request' : (TARGET_LABELS[method] ?? method)} isWide>
          <Text span size="lg" fw={600}>
            {isRequest ? <RequestLine line={tool} /> : <CodeName>{tool}</CodeName>}
          </Text>
        </Fact>
        <Fact label="Operation" isWide>
          {operations.length > 0 && <CodeName>{operations.join(', ')}</CodeName>}
        </Fact>
        <Fact label={scopes.length === 1 ? 'Scope' : 'Scopes'} isWide>
          {isRequest && <Scopes scopes={scopes} />}
        </Fact>
        <Fact label={isRequest ? 'Account' : 'Server'}>
          <CodeName>{approval.connection}</CodeName>
        </Fact>
        <Fact label="Workspace">{workspace.name}</Fact>
        <Fact label="Agent">
          {approval.agent ? <TimelineLink of="agent" name={approval.agent} /> : 'None'}
        </Fact>
        <Fact label="Acting for">
          {approval.person ? <TimelineLink of="person" name={approval.person} /> : 'No person'}
        </Fact>
        <Fact label={timeLabel}>
          <RelativeTime time={time} />
          <Text size="xs" c="dimmed">
            {formatTime(time)}
          </Text>
        </Fact>
      </Facts>
    </Paper>
  );
}

/** Shows a request line such as "POST /messages". */
function RequestLine({ line }: { line: string }): ReactNode {
  const [method, ...path] = line.split(' ');
  const color = method === 'DELETE' ? 'red' : method === 'GET' || method === 'HEAD' ? 'gray' : 'indigo';
  return (
    <>
      <Badge component="span" color={color} size="lg" radius="sm" mr={4} style={{ verticalAlign: 'middle' }}>
        {method}
      </Badge>{' '}
      <CodeName>{path.join(' ')}</CodeName>
    </>
  );
}

function Scopes({ scopes }: { scopes: string[] }): ReactNode {
  return (
    <Group gap="0.25rem 1rem">
      {scopes.map((scope) => (
        <CodeName key={scope}>{scope}</CodeName>
      ))}
      {scopes.includes('unmapped') && (
        <Text size="sm" c="dimmed">
          Toolgate does not know what this request does, so read it with care.
        </Text>
      )}
    </Group>
  );
}
