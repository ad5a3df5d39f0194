import { z } from 'zod';
import type { Failure } from './errors.js';
import type { JsonObject } from './json.js';

export const listKinds = ['tools', 'prompts', 'resources', 'resourceTemplates'] as const;
export type ListKind = (typeof listKinds)[number];

/** For each list: its method, the capability that offers it, and the field that identifies an item. */
export const lists = {
  tools: { method: 'tools/list', capability: 'tools', key: 'name' },
  prompts: { method: 'prompts/list', capability: 'prompts', key: 'name' },
  resources: { method: 'resources/list', capability: 'resources', key: 'uri' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources', key: 'uriTemplate' },
} as const;

/** How to talk to an upstream, as the last handshake showed. */
export interface UpstreamProtocol {
  /** `stateless` is 2026, over HTTP or stdio. */
  transport: 'stateless' | 'streamable' | 'sse' | 'stdio';
  revision: string;
  /** Whether the upstream keeps sessions, so that one executor must own each. */
  stateful: boolean;
  /** Set if it has refused a handshake that offered more. */
  handshake?: PlainHandshake;
  /** Of a 2026 upstream that also takes `initialize`. */
  legacy?: LegacyEra;
}

/** `basic` offers capabilities without their details, and `empty` offers none. */
export type PlainHandshake = 'basic' | 'empty';

export interface LegacyEra {
  protocol: UpstreamProtocol;
  hasTasks: boolean;
  /** The tools that only this era has. */
  ownTools: string[];
  /** The tools that only 2026 has. */
  missingTools: string[];
}

export interface Withheld {
  kind: ListKind | 'handshake';
  name: string | null;
  reason: string;
}

/** One tool, prompt, resource or template. It stays bytes, since it would take many times as much memory parsed. */
export interface Definition {
  /** Its name, URI or URI template. */
  name: string;
  /** As `JSON.stringify` writes it. */
  bytes: Buffer;
  /** The `digestJson` of its value, once that has been worked out. */
  digest?: string;
}

/** A tool that is new, or differs from its accepted definition, and waits for a manager. */
export interface DefinitionChange {
  /** The digest of the proposed definition. */
  id: string;
  name: string;
  accepted: Definition | null;
  proposed: Definition;
  /** Set if it has hidden text, which is held even where other changes are not. */
  reason?: string;
}

/** What a handshake has shown of an upstream. */
export interface About {
  /** Catalogues are stored with this name for the protocol. */
  dialect: UpstreamProtocol;
  serverInfo: JsonObject;
  capabilities: JsonObject;
  instructions?: string;
}

/** What an upstream offers. Definitions are as clients get them; of tools, the accepted ones. */
export interface Catalogue extends About, Record<ListKind, Definition[]> {
  withheld: Withheld[];
  /** Definitions that are served, but differ from what the upstream sent. Missing if there are none. */
  adjusted?: Withheld[];
  changes: DefinitionChange[];
}

export const connectionRefSchema = z.object({ workspace: z.string(), connectionId: z.uuid() });
export type ConnectionRef = z.infer<typeof connectionRefSchema>;

/** `owner` is the id of the member whose catalogue it is, or SHARED. */
export const catalogueRefSchema = connectionRefSchema.extend({ owner: z.string() });
export type CatalogueRef = z.infer<typeof catalogueRefSchema>;

/** With it, an answer that would be larger gives only its size, so that the reader can make room for it first. */
export const maxBytesSchema = z.number().optional();
export interface TooLarge {
  type: 'too-large';
  size: number;
}

/** On a server with a catalogue for each person, reading the SHARED one gives the names of all that any of them has. */
export const catalogueReadSchema = catalogueRefSchema.extend({
  /** With it, a person's catalogue is discovered, or refreshed if it is old. */
  userToken: z.string().optional(),
  /** The digest of the copy that the reader holds; the same catalogue is not sent again. */
  knownDigest: z.string().optional(),
  /** What to do if there is no catalogue: nothing, wait for the first discovery, or try a failed one again. */
  ifMissing: z.enum(['skip', 'wait', 'retry']),
  maxBytes: maxBytesSchema,
});
export type CatalogueRead = z.infer<typeof catalogueReadSchema>;

export type CatalogueAnswer =
  | { type: 'found'; digest: string; endpointVersion: string; body: Buffer }
  | { type: 'unchanged' }
  | { type: 'missing'; failure: Failure | null };

export const SHARED = '';

export interface CircuitChanged extends ConnectionRef {
  /** Why the circuit opened, or null when it has closed. */
  failure: Failure | null;
}

export const healthSchema = z.object({
  status: z.enum(['unknown', 'healthy', 'unhealthy']),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
  circuit: z.enum(['closed', 'open']),
  checkedAt: z.iso.datetime().nullable(),
  discoveredAt: z.iso.datetime().nullable(),
  protocolVersion: z.string().nullable(),
  toolCount: z.int().nullable(),
  pendingChanges: z.int(),
});
export type Health = z.infer<typeof healthSchema>;

/** `recoveredAt` is when a discovery last worked after one had failed, in milliseconds since 1970. */
export type DiscoveredHealth = Health & { recoveredAt?: number };

export const unknownHealth: Health = {
  status: 'unknown',
  error: null,
  circuit: 'closed',
  checkedAt: null,
  discoveredAt: null,
  protocolVersion: null,
  toolCount: null,
  pendingChanges: 0,
};
