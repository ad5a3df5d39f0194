import { Alert, Group, Stack, Text } from '@mantine/core';
import { Footprints } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../../api/api-types.js';
import { CodeName } from '../../components/facts.js';
import { RelativeTime } from '../../components/relative-time.js';
import { LabelBadges } from '../policy/label-badges.js';

export function MarkList({ marks }: Pick<Approval, 'marks'>): ReactNode {
  return (
    <Stack component="ul" gap={6} m={0} p={0}>
      {marks.map(({ callId, time, connection, tool, labels }, at) => (
        <Group component="li" key={`${callId} ${at}`} gap="xs">
          <LabelBadges labels={labels} />
          <Text span size="sm" style={{ overflowWrap: 'anywhere' }}>
            {tool === null ? (
              'A personal connection'
            ) : (
              <>
                <CodeName>{tool}</CodeName> on {connection}
              </>
            )}
            , <RelativeTime time={time} />
          </Text>
        </Group>
      ))}
    </Stack>
  );
}

/** Tells an approver what the caller had read before it made the call. */
export function MarkNotes({
  marks,
  marksUnknown,
  labels,
}: Pick<Approval, 'marks' | 'marksUnknown' | 'labels'>): ReactNode {
  if (marks.length === 0 && !marksUnknown) return null;
  return (
    <Alert role="note" color="gray" icon={<Footprints size={18} />} title="What its caller had been given">
      <Stack gap="xs">
        {marksUnknown ? 'Toolgate could not read that when the call was made.' : <MarkList marks={marks} />}
        {labels.includes('outbound') && (
          <span>This call can carry data out. Check what it sends, and to whom.</span>
        )}
      </Stack>
    </Alert>
  );
}
