import type { z } from 'zod';
import type { ServiceName } from '../services.js';
import type { Body } from './frame.js';
import { adminOperations } from './operations/admin.js';
import { auditOperations } from './operations/audit.js';
import { callOperations } from './operations/call.js';
import { catalogueOperations } from './operations/catalogue.js';
import { registryOperations } from './operations/registry.js';
import type { Bytes } from './operations/common.js';
import { runnerOperations } from './operations/runner.js';
import { signingOperations } from './operations/signing.js';

/** Everything that one service can ask of another. The part of a name before the dot is the service that answers. */
export const operations = {
  ...adminOperations,
  ...auditOperations,
  ...callOperations,
  ...catalogueOperations,
  ...registryOperations,
  ...runnerOperations,
  ...signingOperations,
} satisfies Record<`${ServiceName}.${string}`, unknown>;

type Operations = typeof operations;
export type OperationName = keyof Operations;
export type UnaryName = {
  [Name in OperationName]: 'output' extends keyof Operations[Name] ? Name : never;
}[OperationName];
export type StreamingName = Exclude<OperationName, UnaryName>;

export type Input<Name extends OperationName> = z.output<Operations[Name]['input']>;
export type Output<Name extends UnaryName> = Operations[Name]['output'];
export type Sent<Name extends StreamingName> = Operations[Name]['sent'];
export type Received<Name extends StreamingName> = Operations[Name]['received'];

/** A sender may give a body as text or in parts. It arrives as bytes. */
export type Outgoing<Message> = Message extends Bytes ? Omit<Message, 'body'> & { body: Body } : Message;

export function serviceOf(name: OperationName): ServiceName {
  return name.slice(0, name.indexOf('.')) as ServiceName;
}
