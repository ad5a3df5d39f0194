import type { Item } from '../../api/route-types.js';
import type { Term } from '../../components/terms.js';

export type Sink = Item<'GET /audit/sinks'>;

export const TYPES: Record<Sink['type'], Term> = {
  http: { label: 'JSON lines', description: 'Batches of records, one on each line.' },
  otlp: { label: 'OTLP', description: 'OpenTelemetry logs, as JSON. A URL without a path gets /v1/logs.' },
};

export const STARTS: Record<Sink['from'], Term> = {
  beginning: { label: 'The beginning', description: 'It gets every record that is still kept.' },
  now: { label: 'Now', description: 'It gets no earlier record.' },
};

export const STATUSES: Record<Sink['status'], Term> = {
  untried: { label: 'Not tried yet' },
  healthy: { label: 'Delivering', color: 'teal' },
  failing: { label: 'Failing', color: 'red' },
  unknown: { label: 'Unknown', color: 'yellow' },
};
