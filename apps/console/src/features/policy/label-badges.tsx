import { Badge, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { LABELS } from './label-terms.js';

export function LabelBadges({ labels }: { labels: string[] }): ReactNode {
  return (
    <Group gap={4}>
      {labels.map((label) => (
        <Badge key={label} color={LABELS.get(label)?.color ?? 'gray'} title={LABELS.get(label)?.description}>
          {label}
        </Badge>
      ))}
    </Group>
  );
}
