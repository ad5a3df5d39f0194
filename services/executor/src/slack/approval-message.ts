import type { Button, KnownBlock, PlainTextElement } from '@slack/web-api';
import { type ApprovalDetail, POLICY } from '#contracts/approvals';
import type { Mark } from '#contracts/marks';
import { TOOLGATE } from '../stored/endings.js';
import { revealed, revealedJson } from './plain-text.js';

export type ShownApproval = ApprovalDetail & { isPersonal: boolean; reviewId: string | null };
/** Whether a message is in the channel that decides, in an earlier one, or of an app that Toolgate has let go. */
export type Place = 'current' | 'former' | 'removed';

export interface Content {
  /** For notifications. Slack reads markup in it, so it holds nobody else's words. */
  text: string;
  blocks: KnownBlock[];
}

/** Slack's limit for the text of a section. */
const MAX_TEXT = 3000;
/** An escape is six characters, so JSON that is longer than this cannot fit however it is written. */
const MAX_JSON = 6 * MAX_TEXT;
const MAX_NAME = 400;
const MAX_FINDINGS = 10;
const MAX_MARKS = 5;

const TITLES: Record<ShownApproval['status'], string> = {
  pending: 'Approval needed',
  approved: 'Approved',
  denied: 'Denied',
  expired: 'Expired',
  cancelled: 'Cancelled',
};

export function approvalMessage(approval: ShownApproval, place: Place, { isBare = false } = {}): Content {
  const { id, reviewId, url, status } = approval;
  const value = JSON.stringify({ id, reviewId });
  const withheld = isBare ? 'Slack did not take the arguments.' : whyWithheld(approval);
  const isOpen = status === 'pending' && place === 'current';
  const buttons: Button[] = [
    ...(isOpen && !withheld ? [button('approve', 'Approve', { value, style: 'primary' })] : []),
    ...(isOpen ? [button('deny', 'Deny', { value, style: 'danger' })] : []),
    button('open', 'Open in Toolgate', { url }),
  ];
  const details = withheld
    ? [`${withheld}${isOpen ? ' To approve, open the call in Toolgate.' : ''}`]
    : detailsOf(approval);
  return {
    text: `Toolgate: ${TITLES[status]}`,
    blocks: [
      { type: 'header', text: plain(TITLES[status]) },
      factsSection(approval),
      ...details.map(section),
      ...findingsOf(approval).map(section),
      ...progressOf(approval, place).map(section),
      { type: 'actions', elements: buttons },
    ],
  };
}

export function lapsedMessage(approval: ShownApproval): Content {
  return {
    text: 'Toolgate: Lapsed',
    blocks: [
      { type: 'header', text: plain('Lapsed') },
      factsSection(approval),
      section(
        'The call did not run on this request. Something changed first, so a new request has taken its place.',
      ),
      { type: 'actions', elements: [button('open', 'Open in Toolgate', { url: approval.url })] },
    ],
  };
}

/** Nobody approves in Slack what Slack does not show whole. */
export function whyWithheld(approval: ShownApproval): string | undefined {
  if (approval.isPersonal) return 'The arguments are private, since the call is to a personal connection.';
  if (approval.arguments === null) return 'The arguments are no longer kept.';
  const fits =
    approval.arguments.length + (approval.otherParams?.length ?? 0) <= MAX_JSON &&
    detailsOf(approval).every(({ length }) => length <= MAX_TEXT) &&
    factsOf(approval).every(([, value]) => revealed(value).length <= MAX_NAME);
  return fits ? undefined : 'The call is too long to show here.';
}

/** What only one person is shown. */
export function notice(text: string): Content {
  return { text: 'A note from Toolgate', blocks: [section(revealed(text))] };
}

function factsOf({
  method,
  tool,
  connection,
  agent,
  person,
  scopes,
  operations,
  isPersonal,
}: ShownApproval): [string, string][] {
  const isTool = method === 'tools/call';
  const facts: [string, string | null][] = [
    // A resource's URI tells as much as arguments do.
    isTool ? ['Tool', tool] : ['Request', isPersonal ? method : `${method} ${tool}`],
    ['Connection', connection],
    ['Operation', isPersonal ? null : operations.join(', ')],
    ['Scopes', isPersonal ? null : scopes.join(', ')],
    ['Agent', agent],
    ['For', person],
  ];
  return facts.filter((fact): fact is [string, string] => Boolean(fact[1]));
}

function factsSection(approval: ShownApproval): KnownBlock {
  const lines = factsOf(approval).map(([label, value]) => `${label}: ${clipped(revealed(value), MAX_NAME)}`);
  return section(lines.join('\n'));
}

function detailsOf({ arguments: args, otherParams }: ShownApproval): string[] {
  return [
    `Arguments:\n${revealedJson(args ?? '')}`,
    ...(otherParams ? [`Other parameters:\n${revealedJson(otherParams)}`] : []),
  ];
}

/** A place holds keys of the arguments, so it is as private as they are. */
function findingsOf({ findings, isPersonal }: ShownApproval): string[] {
  if (findings.length === 0) return [];
  const lines = findings
    .toSorted((one, other) => Number(other.action === 'review') - Number(one.action === 'review'))
    .slice(0, MAX_FINDINGS)
    .map(
      ({ detector, place, action }) =>
        `${detector}${isPersonal ? '' : ` at ${clipped(revealed(place), 200)}`} (${action})`,
    );
  if (findings.length > MAX_FINDINGS) lines.push(`and ${findings.length - MAX_FINDINGS} more`);
  return [['Inspections have found:', ...new Set(lines)].join('\n')];
}

function progressOf(approval: ShownApproval, place: Place): string[] {
  const { status, state, decidedBy, reason, isPersonal } = approval;
  const answerers = approval.answers.map(({ person }) => person).join(', ');
  const lines =
    status === 'pending'
      ? [
          approval.definitionChanged &&
            "Warning: the tool's definition has changed, and nobody has accepted that yet.",
          ...marksOf(approval),
          approval.message && `The rule says: ${approval.message}`,
          approval.approvers.length > 0 && `It needs ${approval.approvers.map(demandOf).join(', and ')}.`,
          answerers && `Approved so far by ${answerers}.`,
          approval.needsOtherApprover && 'Somebody other than the requester must approve.',
          `It expires at ${approval.expiresAt.slice(0, 16).replace('T', ' ')} UTC.`,
          place === 'former' && 'Approvals have moved to another channel.',
        ]
      : [
          decidedBy === POLICY && 'Policy came to allow it while it waited.',
          decidedBy && decidedBy !== POLICY && decidedBy !== TOOLGATE && `${TITLES[status]} by ${decidedBy}.`,
          status === 'expired' && 'Nobody decided in time.',
          reason && (!isPersonal || decidedBy === TOOLGATE) && `Reason: ${reason}`,
          runOf(approval),
        ];
  if (place === 'removed' && state !== 'finished') lines.push('Toolgate no longer updates this message.');
  return lines.flatMap((line) => (line ? revealed(line) : []));
}

/** The first call with each label. The console has the others. */
function marksOf({ marks, marksUnknown }: ShownApproval): string[] {
  if (marksUnknown) return ['What its caller had been given could not be read.'];
  const isFirst = ({ labels }: Mark, at: number): boolean =>
    labels.some((label) => !marks.slice(0, at).some((earlier) => earlier.labels.includes(label)));
  return marks
    .filter(isFirst)
    .slice(0, MAX_MARKS)
    .map(({ labels, tool, connection }) => {
      const source = connection === null ? 'a personal connection' : `${tool} on ${connection}`;
      return `Its caller had been given a result labelled ${labels.join(', ')}, by ${source}.`;
    });
}

function demandOf({ group, count, missing, hasTooFewPeople }: ShownApproval['approvers'][number]): string {
  return `${count} of ${group} (${missing} missing${hasTooFewPeople ? '; too few of its people may approve' : ''})`;
}

function runOf({ state, ran, outcome }: ShownApproval): string {
  if (state === 'running') return 'The call is running.';
  if (state !== 'finished') return 'The call has not run yet.';
  if (outcome === 'input_required') return 'The server has asked the caller for more input.';
  if (ran === 'no') return 'The call did not run.';
  if (ran !== 'yes') return 'It is not known whether the call ran.';
  return outcome === 'success' ? 'The call ran.' : 'The call ran, and did not report success.';
}

function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

function plain(text: string): PlainTextElement {
  return { type: 'plain_text', text: clipped(text, MAX_TEXT), emoji: false };
}

function section(text: string): KnownBlock {
  return { type: 'section', text: plain(text), expand: true };
}

function button(action: string, label: string, rest: Pick<Button, 'value' | 'style' | 'url'>): Button {
  return { type: 'button', action_id: action, text: plain(label), ...rest };
}
