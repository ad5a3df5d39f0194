import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../../api/action-hook.js';
import type { Answer } from '../../api/route-types.js';
import { ConfirmationDialog } from '../../components/confirmation-dialog.js';
import { Form, type Submission } from '../../components/form.js';
import { countOf } from '../../text/formats.js';
import { EndedSignIns } from './sign-in-list.js';

type Preview = Answer<'POST /servers/{label}/preview'>;

interface EditFormProps {
  submitLabel: string;
  isHosted?: boolean;
  /** What would be saved now. */
  edit: object;
  preview(): Promise<Preview>;
  submission: Submission;
  onSave(): void;
  children: ReactNode;
}

const losesAnything = ({ endedSignIns, dropsCredential, lapsedRisks, leavesHomes }: Preview): boolean =>
  endedSignIns.length > 0 || dropsCredential || lapsedRisks > 0 || Boolean(leavesHomes);

/** The settings of a server or an account. If saving them would lose something, it asks first. */
export function EditForm({
  submitLabel,
  isHosted,
  edit,
  preview,
  submission,
  onSave,
  children,
}: EditFormProps): ReactNode {
  const check = useAction<Preview, object>({
    mutationFn: preview,
    onSuccess: (found, checked): void => {
      // The fields can be edited while the answer is awaited.
      if (JSON.stringify(checked) !== JSON.stringify(edit)) check.mutate(edit);
      else if (!losesAnything(found)) onSave();
    },
  });
  const losses = check.data && losesAnything(check.data) ? check.data : undefined;
  const both = { isPending: check.isPending || submission.isPending, error: check.error ?? submission.error };
  return (
    <>
      <Form submitLabel={submitLabel} submission={both} onSubmit={() => check.mutate(edit)}>
        {children}
      </Form>
      <ConfirmationDialog
        opened={Boolean(losses)}
        title="Save these changes?"
        confirmLabel="Save anyway"
        color="red"
        submission={check}
        onConfirm={() => {
          check.reset();
          onSave();
        }}
        onClose={check.reset}
      >
        {losses && <Losses {...losses} isHosted={isHosted} />}
      </ConfirmationDialog>
    </>
  );
}

function Losses({
  endedSignIns,
  dropsCredential,
  lapsedRisks,
  leavesHomes,
  isHosted,
}: Preview & { isHosted?: boolean }): ReactNode {
  return (
    <>
      <EndedSignIns signIns={endedSignIns} />
      {endedSignIns.length > 0 && (
        <Text size="sm">
          Calls that use them fail until they are connected again. Undoing the change does not bring them
          back.
        </Text>
      )}
      {dropsCredential && <Text size="sm">{isHosted ? 'A' : 'The'} stored secret is deleted.</Text>}
      {leavesHomes && (
        <Text size="sm">
          As another program it gets other homes. The present ones are deleted after some days, unless you
          change it back.
        </Text>
      )}
      {lapsedRisks > 0 && (
        <Text size="sm">
          {isHosted ? 'In another program' : 'At another host'} a tool may be a different one, so{' '}
          {countOf(lapsedRisks, 'classed tool')} must be classed again.
        </Text>
      )}
    </>
  );
}
