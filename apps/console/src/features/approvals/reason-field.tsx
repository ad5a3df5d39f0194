import { Textarea, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';

const MAX_REASON_LENGTH = 1000;

export function ReasonField(props: Pick<TextareaProps, 'value' | 'onChange'>): ReactNode {
  return (
    <Textarea
      label="Reason (optional)"
      description="The agent is told what you write here."
      rows={3}
      maxLength={MAX_REASON_LENGTH}
      data-autofocus
      {...props}
    />
  );
}
