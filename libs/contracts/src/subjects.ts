import type { ServiceName } from './services.js';

const INTERNAL = 'toolgate.internal';

/** Subjects between the services. nats-permissions.ts says who may use each. */
export const subjects = {
  /** What the subjects begin with on which JetStream answers a service. */
  inbox: (service: ServiceName): string => `${INTERNAL}.inbox.${service}`,
  /** The first message of an RPC. It names its caller, so that NATS can check who that is. */
  rpc: (operation: string, caller: ServiceName | '*', address?: string): string =>
    `${INTERNAL}.rpc.${operation}.${caller}${address ? `.${address}` : ''}`,
  /** What the subjects begin with on which `receiver` gets the further frames of its RPC streams with `sender`. */
  frames: (receiver: ServiceName | '*', sender: ServiceName | '*'): string =>
    `${INTERNAL}.frames.${receiver}.${sender}`,

  stateChanged: `${INTERNAL}.state.changed`,
  stateAnnounced: `${INTERNAL}.state.announced`,
  stateApplied: `${INTERNAL}.state.applied`,
  workspaceChanged: `${INTERNAL}.state.workspace`,

  catalogueStored: `${INTERNAL}.catalogue.stored`,
  catalogueOutdated: `${INTERNAL}.catalogue.outdated`,
  circuitChanged: `${INTERNAL}.circuit.changed`,
  healthChanged: `${INTERNAL}.health.changed`,

  storedCallChanged: `${INTERNAL}.executor.stored-call`,
  grantChanged: `${INTERNAL}.executor.grant`,
  /** Names the path in Vault. */
  tokensRewritten: `${INTERNAL}.executor.tokens`,
  callFailed: `${INTERNAL}.executor.failed`,
  usage: `${INTERNAL}.executor.usage`,
  resourcesLinked: `${INTERNAL}.executor.links`,
  identityKeysChanged: `${INTERNAL}.executor.identity-keys`,

  clientSessionChanged: `${INTERNAL}.client.changed`,
  edgeAlive: `${INTERNAL}.edge.alive`,
  clientCancelled: `${INTERNAL}.client.cancelled`,

  audit: `${INTERNAL}.audit.records`,
  /** Somebody waits to read the log, so every replica is to store what it has gathered. */
  auditWanted: `${INTERNAL}.audit.wanted`,

  /** Public: events that agent platforms may subscribe to. */
  event: (workspace: string, name: string): string => `toolgate.v1.${workspace}.events.${name}`,
} as const;

export const streams = {
  audit: 'TOOLGATE_AUDIT',
  events: 'TOOLGATE_EVENTS',
  claims: 'TOOLGATE_CLAIMS',
} as const;
