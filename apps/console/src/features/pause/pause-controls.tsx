import { Alert, Button, Group, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { CirclePause, Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Agent } from '../../api/api-types.js';
import { useIsReadOnly } from '../../api/workspace-context.js';
import { useChange } from '../../api/writing-hooks.js';
import { DialogButton } from '../../components/dialog-buttons.js';
import { Form } from '../../components/form.js';
import { RevealedProse } from '../../text/revealed-text.js';

type PauseFields = Pick<Agent, 'paused' | 'pauseReason'>;

/** An agent, a person or the workspace. */
export interface Pausable extends PauseFields {
  name: string;
  patch(workspace: string, body: Partial<PauseFields>): Promise<unknown>;
}

/** It does not ask, since it is for emergencies and deletes nothing. */
export function PauseButton({ of, isInRow }: { of: Pausable; isInRow?: boolean }): ReactNode {
  const { name, paused, patch } = of;
  const [label, Icon] = paused ? ['Resume', Play] : ['Pause', Pause];
  const change = useChange(patch, { failed: `${name} could not be ${paused ? 'resumed' : 'paused'}` });
  if (useIsReadOnly()) return null;
  const look = isInRow
    ? ({ variant: 'subtle', color: 'gray', size: 'compact-sm', fw: 500 } as const)
    : ({ variant: 'default', leftSection: <Icon size={16} /> } as const);
  return (
    <Button
      {...look}
      aria-label={`${label} ${name}`}
      loading={change.isPending}
      onClick={() => change.mutate({ paused: !paused })}
    >
      {label}
    </Button>
  );
}

export function PauseNotice({ of, mayChange }: { of: Pausable; mayChange: boolean }): ReactNode {
  const { name, paused, pauseReason } = of;
  if (!paused) return null;
  return (
    <Alert color="yellow" icon={<CirclePause size={18} />} title={`${name} is paused`}>
      <Group justify="space-between">
        <span>
          Its calls are refused, and nothing has been deleted.{' '}
          {pauseReason && <RevealedProse>{`Reason: ${pauseReason}`}</RevealedProse>}
        </span>
        {mayChange && <ReasonButton of={of} look="plain" />}
      </Group>
    </Alert>
  );
}

export function ReasonButton({ of, look }: { of: Pausable; look: 'plain' | 'row' }): ReactNode {
  return (
    <DialogButton label="Reason" title={`Reason for pausing ${of.name}`} look={look}>
      {(close) => <ReasonForm of={of} onClose={close} />}
    </DialogButton>
  );
}

function ReasonForm({ of, onClose }: { of: Pausable; onClose(): void }): ReactNode {
  const [reason, setReason] = useInputState(of.pauseReason ?? '');
  const save = useChange(of.patch, { onSuccess: onClose });
  return (
    <Form
      submitLabel="Save"
      submission={save}
      onSubmit={() => save.mutate({ pauseReason: reason })}
      onCancel={onClose}
    >
      <TextInput
        label="Reason"
        description="Its callers are told."
        maxLength={500}
        data-autofocus
        value={reason}
        onChange={setReason}
      />
    </Form>
  );
}
