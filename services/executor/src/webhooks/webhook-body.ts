import type { EventName, EventOf } from '#contracts/events';
import type { Webhook } from '#contracts/state';

/** A test goes to the one webhook that an admin tries, and nobody can subscribe to it. */
export type SentEvent = EventName | 'test';

/** Slack reads these three as markup: a tool's name could otherwise hold a link or mention a channel. */
function escaped(text: string | null): string {
  return (text ?? '').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function code(text: string): string {
  return `\`${escaped(text).replace(/[`\p{Cc}]/gu, ' ')}\``;
}

function describeCall({ tool, connection, agent, person }: Omit<EventOf<'call-finished'>, 'status'>): string {
  return `${code(tool)} on ${code(connection)} for ${escaped([agent, person].filter(Boolean).join(', '))}`;
}

const slackTexts: { [Name in EventName]: (event: EventOf<Name>) => string } & { test(): string } = {
  test: () => 'This is a test from Toolgate. The webhook works.',
  'approval-requested': (event) => `Approval needed: ${describeCall(event)}. <${event.url}|Review the call>`,
  'approval-answered': (event) =>
    `${escaped(event.answeredBy)} has approved <${event.url}|the call> of ${describeCall(event)}. It needs more people.`,
  'approval-decided': (event) =>
    `<${event.url}|The call> of ${describeCall(event)} is ${event.status}${event.decidedBy ? ` by ${escaped(event.decidedBy)}` : ''}.`,
  'call-finished': (event) => `The call of ${describeCall(event)} has ended: ${event.status}.`,
  'tool-catalog-changed': ({ label, pendingChanges }) =>
    `The tools of ${code(label)} have changed.${pendingChanges > 0 ? ` Waiting for a manager: ${pendingChanges}.` : ''}`,
};

export function webhookBody(format: Webhook['format'], name: SentEvent, payload: string): string {
  const data = JSON.parse(payload) as EventOf<EventName>;
  return JSON.stringify(
    format === 'slack'
      ? { text: slackTexts[name](data as never) }
      : { type: name, timestamp: data.time, data },
  );
}
