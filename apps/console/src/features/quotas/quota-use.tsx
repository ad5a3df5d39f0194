import { Badge, Progress, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Quota } from '../../api/api-types.js';
import { formatAmount } from '../policy/quota-terms.js';

/** Use against limit: of the one pool, or of the fullest with the others folded away. */
export function QuotaUse({ quota: { used, limit, pools = [] } }: { quota: Quota }): ReactNode {
  if (used === undefined)
    return (
      <Text size="sm" c="dimmed">
        Cannot be read at present
      </Text>
    );
  const [fullest, ...others] = pools.map((pool) => ({
    ...pool,
    owner: pool.agent ?? pool.person ?? 'Somebody removed',
  }));
  return (
    <Stack gap={4} miw="9rem">
      <Meter used={used} limit={limit} owner={fullest?.owner} />
      {others.length > 0 && (
        <details>
          <Text component="summary" size="xs" className="mantine-focus-auto" style={{ cursor: 'pointer' }}>
            {others.length === 1 ? 'The next fullest' : `The ${others.length} next fullest`}
          </Text>
          <Stack gap={4} mt={4}>
            {others.map((pool, at) => (
              <Meter key={at} used={pool.used} limit={limit} owner={pool.owner} />
            ))}
          </Stack>
        </details>
      )}
    </Stack>
  );
}

function Meter({ used, limit, owner }: { used: number; limit: number; owner?: string }): ReactNode {
  const text = `${owner ? `${owner}: ` : ''}${formatAmount(used)} of ${formatAmount(limit)}`;
  const share = Math.min(1, used / limit);
  return (
    <div>
      <Text size="sm" component="div" style={{ overflowWrap: 'anywhere' }}>
        {text} {share === 1 && <Badge color="red">Full</Badge>}
      </Text>
      <Progress
        aria-label={text}
        size="sm"
        value={share * 100}
        color={share === 1 ? 'red' : share >= 0.8 ? 'yellow' : undefined}
      />
    </div>
  );
}
