import type { Viewer } from '#contracts/approvals';
import type { Mark } from '#contracts/marks';
import { joined, type Labelling } from '#policy/labels';

/** A call whose result has marked its caller. */
export interface KeptMark extends Labelling {
  callId: string;
  time: string;
  connection: string;
  tool: string;
  isPersonal: boolean;
}

/** A caller's marks, oldest first, or `unknown` if they could not be read. */
export type Marks = KeptMark[] | 'unknown';

/** What a stored call's result marks its caller with. The scopes are kept, since labels can be set later. */
export interface ResultLabels extends Labelling {
  scopes?: string[];
  /** Missing for a request that could have run any operation of its scopes. */
  operations?: string[];
}

export function seenOf(marks: Marks | null | undefined): Labelling | undefined {
  return Array.isArray(marks) ? joined(marks) : undefined;
}

/** Only its owner is told which personal connection it was. */
export function markView(mark: KeptMark, memberId: string | null | undefined, viewer: Viewer): Mark {
  const { callId, time, connection, tool, all: labels, isPersonal } = mark;
  const isOwner = viewer.memberId === memberId && time > (viewer.heldSince ?? '');
  return {
    callId,
    time,
    labels,
    ...(isPersonal && !isOwner ? { connection: null, tool: null } : { connection, tool }),
  };
}

/** What an agent is told of its marks, to follow Toolgate's own words. */
export function marksInWords(marks: Marks | null | undefined): string {
  if (marks === 'unknown') return ' Toolgate could not read which results this caller has been given lately.';
  if (!marks?.length) return '';
  const labels = joined(marks).all.map((label) => {
    const { tool, connection } = marks.find(({ all }) => all.includes(label))!;
    return `"${label}" (from ${JSON.stringify(tool)} on "${connection}")`;
  });
  return ` This caller has lately been given results labelled ${new Intl.ListFormat('en').format(labels)}.`;
}
