import { Modal, NativeSelect, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Key } from '../../api/api-types.js';
import { useWrite } from '../../api/writing-hooks.js';
import { OpenButton } from '../../components/dialog-buttons.js';
import { DialogLock } from '../../components/dialog-lock.js';
import { Form } from '../../components/form.js';
import { ShownOnce } from '../../components/snippet.js';
import { formatTime } from '../../components/relative-time.js';
import { useSession } from '../session/session-context.js';
import { KeyUse } from './key-form.js';
import { keyNameOf, keyStatusOf } from './key-terms.js';

const OVERLAPS = [
  { value: '0', label: 'At once' },
  { value: '3600', label: 'In an hour' },
  { value: '86400', label: 'In a day' },
  { value: '604800', label: 'In 7 days' },
];

/** Only for a key that the person could create. */
export function RotateButton({ apiKey, onClick }: { apiKey: Key; onClick(): void }): ReactNode {
  const { email } = useSession();
  const { kind, person, replacedBy, suspended } = apiKey;
  const isOwn = person === email && kind !== 'oauth';
  const mayCreate = isOwn || kind === 'agent' || kind === 'webhook' || kind === 'platform';
  if (!mayCreate || replacedBy || suspended || !keyStatusOf(apiKey).isActive) return null;
  return (
    <OpenButton
      label="Rotate"
      title={`Rotate ${keyNameOf(apiKey)}`}
      look="row"
      isForAuditors={isOwn}
      onClick={onClick}
    />
  );
}

/** It lies outside the table, since a rotation moves the key's row, and the new key is shown only once. */
export function RotateDialog({ apiKey, onClose }: { apiKey: Key; onClose(): void }): ReactNode {
  const [isLocked, setLocked] = useState(false);
  return (
    <Modal opened onClose={() => isLocked || onClose()} title={`Rotate ${keyNameOf(apiKey)}`} size="lg">
      <DialogLock value={setLocked}>
        <RotateForm apiKey={apiKey} onClose={onClose} />
      </DialogLock>
    </Modal>
  );
}

function RotateForm({ apiKey: { id, kind }, onClose }: { apiKey: Key; onClose(): void }): ReactNode {
  const [overlap, setOverlap] = useState('3600');
  const rotate = useWrite('POST /keys/{id}/rotate');
  if (rotate.data)
    return (
      <ShownOnce label="New key" secret={rotate.data.key} onDone={onClose}>
        <Text size="sm">
          {overlap === '0'
            ? 'The old key has stopped working.'
            : `The old key works until ${formatTime(rotate.data.overlapEndsAt)}.`}
        </Text>
        <KeyUse kind={kind} />
      </ShownOnce>
    );
  return (
    <Form
      isForAuditors
      submitLabel="Rotate key"
      givesSecret
      submission={rotate}
      onSubmit={() => rotate.mutate({ id, body: { overlapSeconds: Number(overlap) } })}
      onCancel={onClose}
    >
      <Text size="sm">
        You get a new key with the same powers and expiry.{' '}
        {kind === 'management'
          ? 'The keys, invitations and webhooks that the old one made pass to it. If the old one has leaked, look through those.'
          : 'Sessions and waiting calls pass to it. If the old one has leaked, look through the calls that wait for approval.'}
      </Text>
      <NativeSelect
        label="The old key stops"
        data={OVERLAPS}
        value={overlap}
        onChange={({ currentTarget }) => setOverlap(currentTarget.value)}
        data-autofocus
      />
    </Form>
  );
}
