import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleHelp,
  CircleX,
  Clock,
  type LucideIcon,
  TimerOff,
} from 'lucide-react';
import type { Approval, ApprovalSummary } from '../../api/api-types.js';
import type { Term } from '../../components/terms.js';

const STATUSES: Record<Approval['status'], Term & { icon: LucideIcon }> = {
  pending: { label: 'Pending', color: 'yellow', icon: Clock },
  approved: { label: 'Approved', color: 'teal', icon: CircleCheck },
  denied: { label: 'Denied', color: 'red', icon: CircleX },
  expired: { label: 'Expired', color: 'gray', icon: TimerOff },
  cancelled: { label: 'Cancelled', color: 'gray', icon: Ban },
};

/** What became of an approved call. */
const ENDINGS: Record<NonNullable<Approval['ran']>, Term & { icon: LucideIcon }> = {
  yes: { label: 'Ran', color: 'teal', icon: CircleCheck },
  no: { label: 'Did not run', color: 'gray', icon: Ban },
  unknown: { label: 'May have run', color: 'yellow', icon: CircleHelp },
};

/** The decision, until there is more to say of the call itself. */
export function termOf({ status, outcome, ran }: ApprovalSummary): Term & { icon: LucideIcon } {
  if (!ran || (ran === 'no' && status !== 'approved')) return STATUSES[status];
  const hasFailed = ran === 'yes' && outcome !== 'success' && outcome !== 'answered';
  return hasFailed ? { label: 'Ran, with an error', color: 'red', icon: CircleAlert } : ENDINGS[ran];
}

const CONSEQUENCES: Record<NonNullable<Approval['outcome']>, string> = {
  success: 'The call ran, and its server reported success.',
  error: 'The call was made, and its server answered with an error.',
  answered: 'The call was made, and its server answered.',
  input_required: 'The call was made, and its server has asked the caller for more before it goes on.',
  denied: 'The call was not made.',
  expired: 'Nobody decided in time, so the call was not made.',
  cancelled: 'The request was withdrawn, and the call was not made.',
  refused: 'Toolgate refused the call when it was about to run, so it was not made.',
  failed: 'The call could not be sent, so it was not made.',
  unknown: 'The call was sent, and no answer came. It may have run: check before it is made again.',
};

export function consequenceOf({ status, state, outcome, ran, effect }: Approval): string {
  if (state === 'running') return 'The call is running.';
  if (!outcome)
    return effect === 'block'
      ? 'Policy blocks this call now, so it will not run unless that changes.'
      : 'The call has not run yet. It runs once, as soon as its caller collects the approval.';
  if (outcome === 'expired' && status === 'approved')
    return 'Its caller did not collect the approval in time, so the call was not made.';
  const isToolgates = outcome === 'cancelled' || outcome === 'refused' || outcome === 'failed';
  if (isToolgates && ran === 'yes') return 'The call ran, but its caller could not be given the result.';
  if (isToolgates && ran === 'unknown')
    return 'The call was stopped on its way. It may have run: check before it is made again.';
  return CONSEQUENCES[outcome];
}
