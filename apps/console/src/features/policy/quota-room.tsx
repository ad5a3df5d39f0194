import { Badge, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Answer } from '../../api/route-types.js';
import { countOf } from '../../text/formats.js';
import { RevealedText } from '../../text/revealed-text.js';
import { describeLimit, formatAmount } from './quota-terms.js';

type Room = NonNullable<Answer<'POST /policy/explain'>['quotas']>[number];

/** The quotas that an explained call falls under. */
export function QuotaRooms({ quotas }: { quotas: Room[] }): ReactNode {
  return (
    <Stack gap="xs">
      {quotas.map((room) => (
        <Text key={room.id} size="sm" component="div">
          {room.hasRoom !== undefined && (
            <Badge color={room.hasRoom ? 'green' : room.mode === 'observe' ? 'gray' : 'red'} mr="xs">
              {room.hasRoom ? 'Has room' : room.mode === 'observe' ? 'Would refuse' : 'Refuses it'}
            </Badge>
          )}
          <RevealedText>{sentencesOn(room)}</RevealedText>
        </Text>
      ))}
    </Stack>
  );
}

function sentencesOn(room: Room): string {
  const { name, mode, used, amount, sum, hasRoom, retryAfterMs } = room;
  return [
    `${name ? `${name}: ` : ''}${describeLimit(room)}${mode === 'observe' ? ', only observed' : ''}.`,
    used === undefined ? 'Its use cannot be read at present.' : `${formatAmount(used)} used.`,
    sum && amount !== undefined && `This call takes ${formatAmount(amount)}.`,
    hasRoom === false && amount === undefined && !retryAfterMs && 'The amount is negative or cannot be read.',
    retryAfterMs && `There is room in ${waitOf(retryAfterMs)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function waitOf(ms: number): string {
  const minutes = Math.ceil(ms / 60_000);
  if (minutes <= 1) return countOf(Math.ceil(ms / 1000), 'second');
  return minutes <= 120 ? countOf(minutes, 'minute') : countOf(Math.ceil(minutes / 60), 'hour');
}
