import type { AuditItem } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';

export const RECORD_KINDS: Record<AuditItem['kind'], Term> = {
  call: { label: 'Calls' },
  change: { label: 'Changes and sign-ins' },
  count: { label: 'Refused requests' },
};

export const OUTCOMES: Record<NonNullable<AuditItem['outcome']>, Term> = {
  success: { label: 'Success', color: 'teal', description: 'The upstream answered with a result.' },
  error: { label: 'Error', color: 'red', description: 'The upstream answered with an error of its own.' },
  withheld: {
    label: 'Result withheld',
    color: 'orange',
    description: 'The tool ran, and its result was kept from the caller.',
  },
  failed: {
    label: 'Failed',
    color: 'red',
    description: 'It could not be sent, or its result was too large.',
  },
  unknown: { label: 'Unknown', color: 'red', description: 'It was sent, and no usable answer came.' },
  refused: { label: 'Refused', description: 'Policy, reach or a bad request stopped it.' },
  pending: {
    label: 'Pending',
    color: 'yellow',
    description: 'The caller was told to come back for an approval.',
  },
  denied: { label: 'Denied', description: 'A person denied it.' },
  expired: { label: 'Expired', description: 'It was not started in time.' },
  cancelled: { label: 'Cancelled', description: 'The client cancelled it.' },
  replayed: { label: 'Replayed', description: 'The caller got a stored outcome, and nothing ran.' },
  input_required: { label: 'Input required', description: 'The upstream asked the client for more.' },
  task: { label: 'Task', description: 'It went on as a task. A later item has its end.' },
  running: { label: 'Running', color: 'indigo', description: 'No end is recorded yet.' },
};

/** What happened, in a few words. */
export function headlineOf({ kind, action, code, method, path, tool }: AuditItem): string {
  if (kind !== 'call') return action ?? code ?? kind;
  return path ? `${method} ${path}` : (tool ?? method ?? kind);
}
