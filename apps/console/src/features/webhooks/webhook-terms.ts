import type { EventName } from '../../api/api-types.js';
import type { Item } from '../../api/route-types.js';
import type { Term } from '../../components/terms.js';

export type Webhook = Item<'GET /webhooks'>;

export const EVENTS: Record<EventName, string> = {
  'approval-requested': 'Approval requested',
  'approval-answered': 'One of several approvers answered',
  'approval-decided': 'Approval decided',
  'tool-catalog-changed': 'Tools changed',
  'call-finished': 'Stored call finished',
};

export const eventTitleOf = (event: string): string => ({ ...EVENTS, test: 'Test' })[event] ?? event;

export const FORMATS: Record<Webhook['format'], Term> = {
  standard: { label: 'Standard', description: 'JSON with the event’s type and data.' },
  slack: { label: 'Slack', description: 'A sentence, for an incoming webhook of Slack.' },
};

export const STATUSES: Record<Webhook['status'], Term> = {
  untried: { label: 'Not tried yet' },
  healthy: { label: 'Delivering', color: 'teal' },
  failing: { label: 'Failing', color: 'red' },
  unknown: { label: 'Unknown', color: 'yellow' },
};
