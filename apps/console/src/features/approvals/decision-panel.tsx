import { Alert, Button, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Check, Info, Lock, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Approval } from '../../api/api-types.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { AlwaysAllowDialog } from './always-allow-dialog.js';
import type { Deciding } from './approval-queries.js';
import classes from './approvals.module.css';

const MAX_REASON_LENGTH = 1000;

export function DecisionPanel({ approval, deciding }: { approval: Approval; deciding: Deciding }): ReactNode {
  const [dialog, setDialog] = useState<'deny' | 'always'>();
  const [reason, setReason] = useInputState('');

  function show(next?: 'deny' | 'always'): void {
    if (deciding.isPending) return;
    deciding.reset();
    setDialog(next);
  }

  return (
    <Paper component="section" aria-label="Your decision" p="lg">
      <Stack>
        {!approval.canDecide && (
          <Alert color="gray" icon={<Lock size={18} />} title="Someone else must approve">
            A rule asks for an admin or power user other than the person for whom the call is made. Send them
            the address of this page.
          </Alert>
        )}
        {approval.effect && approval.effect !== 'review' && (
          <Alert color="gray" icon={<Info size={18} />} title="Policy has changed since this was asked">
            {approval.effect === 'allow'
              ? 'It allows this call now, so the call also runs without your approval if its caller comes back for it.'
              : 'It blocks this call now, so an approval will not make it run.'}
          </Alert>
        )}
        {!dialog && <ErrorAlert error={deciding.error} />}
        <Group justify="space-between">
          <Text size="sm" c="dimmed" flex="1 1 16rem">
            An approval covers this exact call, once.
            {approval.canDecide && approval.whyNotAlways && (
              <>
                <br />
                “Always allow” is not offered. {approval.whyNotAlways}
              </>
            )}
          </Text>
          <Group gap="xs" className={classes.choices}>
            {approval.canAlwaysAllow && (
              <Button
                size="md"
                variant="subtle"
                color="gray"
                className={classes.always}
                onClick={() => show('always')}
              >
                Always allow
              </Button>
            )}
            <Button size="md" variant="default" leftSection={<X size={18} />} onClick={() => show('deny')}>
              Deny
            </Button>
            {approval.canDecide && (
              <Button
                size="md"
                leftSection={<Check size={18} />}
                loading={deciding.isPending && !dialog}
                onClick={() => deciding.mutate({ decision: 'approve' })}
              >
                Approve
              </Button>
            )}
          </Group>
        </Group>
      </Stack>
      <ConfirmationDialog
        opened={dialog === 'deny'}
        title="Deny this call?"
        confirmLabel="Deny call"
        color="red"
        submission={deciding}
        onConfirm={() => deciding.mutate({ decision: 'deny', reason: reason.trim() || undefined })}
        onClose={() => show()}
      >
        <Textarea
          label="Reason (optional)"
          description="The agent is told what you write here."
          rows={3}
          maxLength={MAX_REASON_LENGTH}
          data-autofocus
          value={reason}
          onChange={setReason}
        />
      </ConfirmationDialog>
      <AlwaysAllowDialog
        approval={approval}
        deciding={deciding}
        opened={dialog === 'always'}
        onClose={() => show()}
      />
    </Paper>
  );
}
