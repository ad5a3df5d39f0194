import { platformOperationNames, platformSubject } from './platform-api.js';
import { type ServiceName, serviceNames } from './services.js';
import { streams, subjects } from './subjects.js';

/** The `permissions` block of a NATS user. */
export interface NatsPermissions {
  publish: { allow: string[]; deny?: string[] };
  subscribe: { allow: string[] };
}

type Subjects = typeof subjects;
type FixedSubject = {
  [Name in keyof Subjects]: Subjects[Name] extends string ? Name : never;
}[keyof Subjects];

/** Who publishes on each subject, and who subscribes to it. */
const broadcasts: Record<FixedSubject, [publishers: ServiceName[], subscribers: ServiceName[]]> = {
  stateChanged: [['registry'], ['executor', 'discovery']],
  stateAnnounced: [['registry'], ['executor', 'discovery']],
  stateApplied: [['executor', 'discovery'], ['registry']],
  workspaceChanged: [['registry'], ['registry']],
  catalogueStored: [['discovery'], ['executor']],
  catalogueOutdated: [['executor'], ['discovery']],
  circuitChanged: [['executor'], ['discovery']],
  healthChanged: [['executor', 'discovery'], ['registry']],
  storedCallChanged: [['executor'], ['executor']],
  grantChanged: [['executor'], ['executor', 'discovery']],
  tokensRewritten: [['executor'], ['executor', 'discovery']],
  callFailed: [['executor'], ['executor']],
  usage: [['executor'], ['executor']],
  resourcesLinked: [['executor'], ['executor']],
  identityKeysChanged: [['executor'], ['executor']],
  clientSessionChanged: [['mcp-edge'], ['mcp-edge', 'executor']],
  edgeAlive: [['mcp-edge'], ['mcp-edge']],
  clientCancelled: [['mcp-edge'], ['mcp-edge']],
  // The audit service reads these from their stream.
  audit: [['registry', 'executor'], []],
  auditWanted: [['audit'], ['audit']],
};

/**
 * NATS sends JetStream's answers to whatever reply subject a request names, without asking whether the sender may
 * publish there. The acknowledgement of a single write, aimed at the API, is enough to purge any stream. So the edge,
 * which faces the public, is in neither of the next two tables, and must stay out of them.
 */
const streamUsers: Record<string, Partial<Record<ServiceName, StreamUse[]>>> = {
  [streams.audit]: { registry: ['create'], executor: ['create'], audit: ['create', 'consume'] },
  [streams.events]: { discovery: ['create'], executor: ['create', 'get', 'consume'] },
};

/** Each bucket is made, read and written by one service. */
const buckets = {
  [streams.claims]: { owner: 'executor', furtherUses: ['update', 'deleteMessage'] },
  TOOLGATE_STARTED_KEYS: { owner: 'executor', furtherUses: [] },
  TOOLGATE_MARKS: { owner: 'executor', furtherUses: [] },
  TOOLGATE_GRANT_LOCKS: { owner: 'executor', furtherUses: [] },
  'toolgate-upstream-sessions': { owner: 'executor', furtherUses: [] },
  'toolgate-client-sessions': { owner: 'executor', furtherUses: [] },
  // Listing a bucket's keys takes a consumer.
  TOOLGATE_AUDIT_CHECKPOINTS: { owner: 'audit', furtherUses: ['consume'] },
} satisfies Record<string, { owner: ServiceName; furtherUses: StreamUse[] }>;

export type BucketName = keyof typeof buckets;
export const BUCKET_COUNT = Object.keys(buckets).length;

type StreamUse = 'create' | 'update' | 'get' | 'deleteMessage' | 'consume';

/** The subjects of JetStream's API that each use of a stream takes. */
const apiSubjects: Record<StreamUse, (stream: string) => string[]> = {
  create: (stream) => [`$JS.API.STREAM.INFO.${stream}`, `$JS.API.STREAM.CREATE.${stream}`],
  update: (stream) => [`$JS.API.STREAM.UPDATE.${stream}`],
  get: (stream) => [`$JS.API.STREAM.MSG.GET.${stream}`],
  deleteMessage: (stream) => [`$JS.API.STREAM.MSG.DELETE.${stream}`],
  consume: (stream) => [
    `$JS.API.CONSUMER.*.${stream}`,
    `$JS.API.CONSUMER.*.${stream}.>`,
    `$JS.API.CONSUMER.*.*.${stream}.>`,
    `$JS.ACK.${stream}.>`,
    `$JS.FC.${stream}.>`,
    // Newer servers can put a domain and an account before the stream's name.
    `$JS.ACK.*.*.${stream}.>`,
    `$JS.FC.*.*.${stream}.>`,
  ],
};

const EVENTS = subjects.event('*', '*');
const EVENT_PUBLISHERS: Partial<Record<ServiceName, string>> = {
  executor: EVENTS,
  discovery: subjects.event('*', 'tool-catalog-changed'),
};
const PUBLIC_SUBSCRIPTIONS: Partial<Record<ServiceName, string[]>> = {
  executor: platformOperationNames.map((operation) => platformSubject('*', operation)),
  registry: [EVENTS],
};

/** A platform's inbox begins with `_INBOX_<workspace>`, and NATS has no wildcard for a part of a token. */
const ANY_PLATFORM_INBOX = '*.*.>';

/** What the NATS user of a service may do. After a change, run `npm run generate`. */
export function servicePermissions(service: ServiceName): NatsPermissions {
  const own = publishedBy(service);
  const subscribe = { allow: subscribedToBy(service) };
  if (service !== 'executor') return { publish: { allow: own }, subscribe };

  // The right to answer platforms is so wide that the other services' subjects have to be taken out of it.
  const ofOthers = serviceNames
    .filter((other) => other !== service)
    .flatMap((other) => [
      ...internalSubjectsOf(other),
      ...bucketsOf(other).map(([name]) => `$KV.${name}.>`),
      `${subjects.inbox(other)}.>`,
    ]);
  const deny = [...new Set(ofOthers)].filter((subject) => !own.includes(subject));
  return { publish: { allow: [...own, ANY_PLATFORM_INBOX], deny }, subscribe };
}

export function usesJetStream(service: ServiceName): boolean {
  return jetStreamSubjectsOf(service).length > 0;
}

function publishedBy(service: ServiceName): string[] {
  const events = EVENT_PUBLISHERS[service];
  return [
    ...internalSubjectsOf(service),
    ...(events ? [events] : []),
    ...(usesJetStream(service) ? ['$JS.API.INFO', ...jetStreamSubjectsOf(service)] : []),
  ];
}

/**
 * A service may send any operation in its own name. A handler listens only for the `callers` of its operation, so that
 * list still decides, and a new operation needs no change to an operator's NATS.
 */
function internalSubjectsOf(service: ServiceName): string[] {
  return [
    subjects.rpc('*.*', service),
    subjects.rpc('*.*', service, '>'),
    `${subjects.frames('*', service)}.>`,
    ...broadcastsWhere(([publishers]) => publishers.includes(service)),
  ];
}

function subscribedToBy(service: ServiceName): string[] {
  return [
    subjects.rpc(`${service}.*`, '*'),
    subjects.rpc(`${service}.*`, '*', '>'),
    `${subjects.frames(service, '*')}.>`,
    `${subjects.inbox(service)}.>`,
    ...broadcastsWhere(([, subscribers]) => subscribers.includes(service)),
    ...(PUBLIC_SUBSCRIPTIONS[service] ?? []),
  ];
}

function broadcastsWhere(matches: (row: (typeof broadcasts)[FixedSubject]) => boolean): string[] {
  return (Object.keys(broadcasts) as FixedSubject[])
    .filter((name) => matches(broadcasts[name]))
    .map((name) => subjects[name]);
}

function jetStreamSubjectsOf(service: ServiceName): string[] {
  const forUses = (stream: string, uses: StreamUse[] = []): string[] =>
    uses.flatMap((use) => apiSubjects[use](stream));
  return [
    ...Object.entries(streamUsers).flatMap(([stream, users]) => forUses(stream, users[service])),
    ...bucketsOf(service).flatMap(([name, { furtherUses }]) => [
      `$KV.${name}.>`,
      ...forUses(`KV_${name}`, ['create', 'get', ...furtherUses]),
    ]),
  ];
}

function bucketsOf(service: ServiceName): [name: string, { furtherUses: StreamUse[] }][] {
  return Object.entries(buckets).filter(([, { owner }]) => owner === service);
}
