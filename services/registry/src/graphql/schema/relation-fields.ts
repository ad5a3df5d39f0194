import {
  GraphQLInterfaceType,
  GraphQLList,
  GraphQLNonNull,
  type GraphQLResolveInfo,
  isEqualType,
} from 'graphql';
import type { JsonObject } from '#contracts/json';
import type { Execution } from '../execution/execution-context.js';
import type { RestOperation } from '../rest/rest-operations.js';
import type { Field, Fields, TypeBuilder } from './type-builder.js';

type Finder = (source: JsonObject, execution: Execution, info: GraphQLResolveInfo) => Promise<JsonObject[]>;

/**
 * Links types that REST keeps apart. A relation picks from a REST list that is read once for all parents, so it
 * shows only what the caller could list.
 */
export function addRelations(types: TypeBuilder, operationNamed: (name: string) => RestOperation): void {
  /** The items of a list whose field `theirs` equals the parent's field `ours`. */
  const matching = (list: string, theirs: string, ours: string): Finder => {
    const operation = operationNamed(list);
    return async (source, execution, info) =>
      (await execution.groupsOf(info, operation, theirs)).get(source[ours]) ?? [];
  };
  const many = (type: string, description: string, find: Finder): Field => ({
    type: new GraphQLList(new GraphQLNonNull(types.object(type))),
    description,
    extensions: { asksRest: true },
    resolve: async (source, _args, execution, info) =>
      execution.metered(await find(source, execution, info), info),
  });
  const rules = (theirs: string, ours: string): Field =>
    many('Rule', 'Those of its rules that you can change', matching('rules', theirs, ours));

  const connection = new GraphQLInterfaceType({
    name: 'Connection',
    description: 'A server or an account',
    resolveType: (source: JsonObject) => ('provider' in source ? 'Account' : 'Server'),
    fields: () => {
      const account = types.object('Account').getFields();
      const common = Object.entries(types.object('Server').toConfig().fields).filter(
        ([name, { type }]) => account[name] && isEqualType(account[name].type, type),
      );
      return Object.fromEntries(common);
    },
  });
  const withConnection = (theirs: string, ours: string) => {
    const finders = ['servers', 'accounts'].map((list) => matching(list, theirs, ours));
    return (own: Fields): Fields => ({
      ...own,
      connectionLabel: { ...own.connection!, resolve: (source) => source.connection },
      connection: {
        type: connection,
        description: 'Null if it is gone, or if you do not manage it',
        extensions: { asksRest: true },
        resolve: async (source, _args, execution, info) =>
          (await Promise.all(finders.map((find) => find(source, execution, info)))).flat()[0],
      },
    });
  };

  for (const name of ['Server', 'Account']) {
    types.additions.set(name, {
      interfaces: [connection],
      fields: (own) => ({ ...own, rules: rules('connection', 'label') }),
    });
  }
  types.additions.set('Agent', {
    fields: (own) => ({
      ...own,
      keys: many('Key', 'Those of its keys that you manage', matching('keys', 'agent', 'name')),
      identities: many('Identity', 'The workloads that call as it', matching('identities', 'agent', 'name')),
      rules: rules('agent', 'name'),
    }),
  });
  for (const name of ['Rule', 'Quota', 'Inspection'])
    types.additions.set(name, { fields: withConnection('label', 'connection') });
  // By id: a manager sees approvals for other people's personal servers, whose labels may equal their own.
  for (const name of ['Approval', 'ApprovalDetail'])
    types.additions.set(name, { fields: withConnection('id', 'connectionId') });
}
