import { isObject, objectOf } from '#contracts/json';
import { implementation } from '#contracts/mcp/protocol';
import type { Sink } from '#contracts/state';
import { recordOf } from '../chain/record-row.js';

export interface StoredRecord {
  sequence: number;
  hash: string;
  body: string;
  time: Date;
  storedAt: Date;
}

interface Line {
  sequence: number;
  hash: string;
  record: unknown;
  omitted?: string[];
}

const INFO = 9;
const ATTRIBUTES = [
  'id',
  'phase',
  'kind',
  'action',
  'actor',
  'agent',
  'person',
  'connection',
  'tool',
  'decision',
  'outcome',
];

export function batchBody(
  { type, workspace }: Pick<Sink, 'type' | 'workspace'>,
  records: StoredRecord[],
): string {
  if (type === 'http') return records.map((record) => `${JSON.stringify(lineOf(record))}\n`).join('');
  const resource = {
    attributes: attributesOf({ 'service.name': 'toolgate', 'toolgate.workspace': workspace }),
  };
  const scope = { name: 'toolgate.audit', version: implementation.version };
  return JSON.stringify({
    resourceLogs: [{ resource, scopeLogs: [{ scope, logRecords: records.map(logRecordOf) }] }],
  });
}

/** A line of the export. Release 0.1.0 kept arguments in the chain, and those must not leave. */
function lineOf({ sequence, hash, body }: StoredRecord): Line {
  const record = recordOf(body);
  if (!isObject(record) || record.arguments === undefined) return { sequence, hash, record };
  return { sequence, hash, record: { ...record, arguments: undefined }, omitted: ['arguments'] };
}

/** The body is the line as text, since OTLP's own maps keep neither the order of fields nor nulls, which the hash covers. */
function logRecordOf(stored: StoredRecord): object {
  const line = lineOf(stored);
  const record = objectOf(line.record);
  return {
    timeUnixNano: nanosecondsOf(stored.time),
    observedTimeUnixNano: nanosecondsOf(stored.storedAt),
    severityNumber: INFO,
    severityText: 'INFO',
    body: { stringValue: JSON.stringify(line) },
    attributes: attributesOf({
      'log.record.uid': line.hash,
      'toolgate.sequence': line.sequence,
      ...Object.fromEntries(ATTRIBUTES.map((name) => [`toolgate.${name}`, record[name]])),
    }),
    traceId: /^[\da-f]{32}$/.exec(String(record.traceId))?.[0],
  };
}

/** OTLP's JSON has 64-bit numbers as text. */
const nanosecondsOf = (time: Date): string => `${time.getTime()}000000`;

function attributesOf(values: Record<string, unknown>): object[] {
  return Object.entries(values).flatMap(([key, value]): object[] => {
    if (typeof value === 'number') return [{ key, value: { intValue: String(value) } }];
    return typeof value === 'string' ? [{ key, value: { stringValue: value } }] : [];
  });
}
