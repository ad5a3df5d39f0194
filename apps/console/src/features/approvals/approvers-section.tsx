import { Alert, Badge, Group, Stack, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../../api/api-types.js';
import { Section } from '../../components/page.js';
import { RelativeTime } from '../../components/relative-time.js';
import { RevealedProse, RevealedText } from '../../text/revealed-text.js';

const peopleOf = (count: number): string => `${count} ${count === 1 ? 'person' : 'people'}`;

/** Whose approval a call needs, and who has answered. */
export function ApproversSection({
  approval: { approvers, answers, status },
}: {
  approval: Approval;
}): ReactNode {
  if (approvers.length === 0) return null;
  const isPending = status === 'pending';
  return (
    <Section
      title="Approvers"
      description={isPending && 'The requester does not count, and one denial ends it.'}
    >
      <Stack gap="sm">
        {approvers.map(({ group, count, missing, hasTooFewPeople }) => (
          <Stack key={group} gap="xs">
            <Group gap="xs">
              <Text fw={600}>
                {peopleOf(count)} of <RevealedText>{group}</RevealedText>
              </Text>
              {isPending && (
                <Badge color={missing > 0 ? 'yellow' : 'teal'}>
                  {missing > 0 ? `${missing} missing` : 'Complete'}
                </Badge>
              )}
            </Group>
            {hasTooFewPeople && (
              <Alert color="yellow" icon={<TriangleAlert size={18} />} title="This group has too few people">
                The call cannot be approved until an admin adds people to the group, or the rule is changed.
                Its requester, whoever holds its key, auditors and suspended people do not count.
              </Alert>
            )}
          </Stack>
        ))}
        {answers.map(({ person, decision, reason, answeredAt }) => (
          <Text key={`${person} ${decision}`} size="sm" style={{ overflowWrap: 'anywhere' }}>
            <RevealedText>{person}</RevealedText> {decision === 'approve' ? 'approved' : 'denied'}{' '}
            <RelativeTime time={answeredAt} />
            {reason && <RevealedProse>{`: ${reason}`}</RevealedProse>}
          </Text>
        ))}
        {answers.length === 0 && (
          <Text size="sm" c="dimmed">
            {isPending ? 'Nobody has answered yet.' : 'Nobody answered.'}
          </Text>
        )}
      </Stack>
    </Section>
  );
}
