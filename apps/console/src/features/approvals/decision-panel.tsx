import { Alert, Button, Group, Paper, Stack, Text } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Check, Info, Lock, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Approval } from '../../api/api-types.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { ErrorAlert } from '../../components/error-alert.js';
import { AllowForDialog, AlwaysAllowDialog } from './always-allow-dialog.js';
import type { Deciding } from './approval-queries.js';
import classes from './approvals.module.css';
import { ReasonField } from './reason-field.js';

type Dialog = 'deny' | 'always' | 'for a time';

export function DecisionPanel({ approval, deciding }: { approval: Approval; deciding: Deciding }): ReactNode {
  const [dialog, setDialog] = useState<Dialog>();
  // What may be saved was read once, and a rule can have come to demand approvers since.
  const offersRule = approval.canAlwaysAllow && approval.canDecide && approval.approvers.length === 0;
  const [reason, setReason] = useInputState('');

  function show(next?: Dialog): void {
    if (deciding.isPending) return;
    deciding.reset();
    setDialog(next);
  }

  return (
    <Paper component="section" aria-label="Your decision" p="lg">
      <Stack>
        {!approval.canDecide && <WhyNot approval={approval} />}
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
            {approval.canDecide && approval.approvers.length === 0 && approval.whyNotAlways && (
              <>
                <br />
                “Always allow” is not offered. {approval.whyNotAlways}
              </>
            )}
          </Text>
          <Group gap="xs" className={classes.choices}>
            {offersRule &&
              (['for a time', 'always'] as const).map((kind) => (
                <Button
                  key={kind}
                  size="md"
                  variant="subtle"
                  color="gray"
                  className={classes.always}
                  onClick={() => show(kind)}
                >
                  {kind === 'always' ? 'Always allow' : 'Allow for a time'}
                </Button>
              ))}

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
        <ReasonField value={reason} onChange={setReason} />
      </ConfirmationDialog>
      <AllowForDialog
        approval={approval}
        deciding={deciding}
        opened={dialog === 'for a time'}
        onClose={() => show()}
      />
      <AlwaysAllowDialog
        approval={approval}
        deciding={deciding}
        opened={dialog === 'always'}
        onClose={() => show()}
      />
    </Paper>
  );
}

function WhyNot({ approval: { approvers, whyNotDecide } }: { approval: Approval }): ReactNode {
  return (
    <Alert color="gray" icon={<Lock size={18} />} title="Someone else must approve">
      {whyNotDecide}
      {approvers.length === 0 && ' Send the address of this page to an admin or power user who can.'}
    </Alert>
  );
}
