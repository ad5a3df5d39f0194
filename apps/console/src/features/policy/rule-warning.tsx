import { Alert, Button, Group, Stack } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NewRule } from '../../api/api-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { CodeName } from '../../components/facts.js';

interface RuleWarningProps {
  title: string;
  warning: string;
  suggestedRule: NewRule | null;
  isBusy?: boolean;
  onAdd(rule: NewRule): void;
}

/** Says why a rule does not do what it seems to, and offers the rule that does, if there is one. */
export function RuleWarning({ title, warning, suggestedRule, isBusy, onAdd }: RuleWarningProps): ReactNode {
  const frame = { color: 'yellow', icon: <TriangleAlert size={18} />, title };
  if (!suggestedRule) return <Alert {...frame}>{warning}</Alert>;
  const offer = (label: string, effect: NewRule['effect']): ReactNode => (
    <Button variant="default" size="xs" disabled={isBusy} onClick={() => onAdd({ ...suggestedRule, effect })}>
      {label}
    </Button>
  );
  return (
    <Alert {...frame}>
      <Stack gap="xs">
        <span>{warning}</span>
        <span>
          The condition for the others:
          <br />
          <CodeName>{suggestedRule.when!.replace(/[\t\r\n]+/g, ' ')}</CodeName>
        </span>
        <Group gap="xs">
          {offer('Block the other calls', 'block')}
          {offer('Review the other calls', 'review')}
        </Group>
      </Stack>
    </Alert>
  );
}

/** The same for a rule that is in force, so the offer is saved at once. */
export function SavedRuleWarning({
  onClose,
  ...about
}: Omit<RuleWarningProps, 'onAdd'> & { onClose(): void }): ReactNode {
  const add = useWrite('POST /rules', { done: 'Rule added', onSuccess: onClose });
  return (
    <Stack>
      <RuleWarning {...about} isBusy={add.isPending} onAdd={(body) => add.mutate({ body })} />
      <ErrorAlert error={add.error} />
      <Group justify="flex-end">
        <Button variant="default" autoFocus onClick={onClose}>
          Leave it as it is
        </Button>
      </Group>
    </Stack>
  );
}
