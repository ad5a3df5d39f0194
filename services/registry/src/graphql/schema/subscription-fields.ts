import { GraphQLNonNull, GraphQLString } from 'graphql';
import { type EventName, eventSchemas } from '#contracts/events';
import type { JsonObject } from '#contracts/json';
import { pascalCase } from '../rest/field-names.js';
import type { RestOperation } from '../rest/rest-operations.js';
import type { Field, Fields, TypeBuilder } from './type-builder.js';
import { shapeOfZod } from './type-names.js';

/** The root value of a subscription. */
export type EventSource = { follow(workspace: string, event: EventName): Promise<AsyncIterable<unknown>> };

/** One field for each event that platforms and webhooks get, with a way to the thing that it is about. */
export function subscriptionFields(
  types: TypeBuilder,
  operationNamed: (name: string) => RestOperation,
): Fields {
  const lookUp = (type: string, name: string, argsOf: (event: JsonObject) => JsonObject): Fields => ({
    [name]: {
      type: types.object(type),
      description: 'As it is now',
      extensions: { asksRest: true },
      resolve: (event, _args, execution, info) => execution.run(info, operationNamed(name), argsOf(event)),
    },
  });
  const approval = lookUp('ApprovalDetail', 'approval', ({ callId }) => ({ id: callId }));
  const server = lookUp('Server', 'server', ({ label }) => ({ label }));

  const fieldOf = (event: EventName, description: string, related: Fields = {}): Field => {
    const name = `${pascalCase(event)}Event`;
    types.additions.set(name, { fields: (own) => ({ ...own, ...related }) });
    return {
      type: types.output({ shape: shapeOfZod(eventSchemas[event], 'output'), isOptional: false }, name),
      description,
      args: { workspace: { type: new GraphQLNonNull(GraphQLString) } },
      subscribe: (source, { workspace }) => (source as EventSource).follow(workspace as string, event),
      resolve: (data, { workspace }, execution, info) => {
        execution.beginEvent(info, workspace);
        return data;
      },
    };
  };
  return {
    approvalRequested: fieldOf('approval-requested', 'A call waits for a person', approval),
    approvalAnswered: fieldOf('approval-answered', 'One of several people has approved a call', approval),
    approvalDecided: fieldOf(
      'approval-decided',
      'A call was approved, denied, cancelled or has expired',
      approval,
    ),
    toolCatalogChanged: fieldOf('tool-catalog-changed', "A server's tools have changed", server),
    callFinished: fieldOf('call-finished', 'A stored call has ended'),
  };
}
