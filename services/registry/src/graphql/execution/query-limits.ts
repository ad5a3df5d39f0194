import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  getNamedType,
  getNullableType,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  isExecutableDefinitionNode,
  isListType,
  Kind,
  type OperationDefinitionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';

/** docs/reference/graphql.md states each. */
export const LIMITS = {
  documentCharacters: 65_536,
  tokens: 5000,
  selections: 1000,
  aliases: 50,
  repeats: 20,
  depth: 10,
  cost: 100_000,
  values: 200_000,
  answerCharacters: 64 * 1024 * 1024,
  relatedItems: 20_000,
  subscriptions: 20,
};

const REST_REQUEST_COST = 1000;
const INTROSPECTION_COSTS: Record<string, number | undefined> = { __schema: 25_000, __type: 5000 };
const ASSUMED_LIST_LENGTH = 10;

export function tooMuch(message: string): ToolgateError {
  return new ToolgateError('request_too_large', message);
}

function fragmentsOf({ definitions }: DocumentNode): Map<string, FragmentDefinitionNode> {
  return new Map(
    definitions
      .filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
      .map((node) => [node.name.value, node]),
  );
}

/**
 * Comes before validation, which takes quadratic time over fields of one name, and so relies only on fragments having
 * no cycle. It stops at the first excess, so fragments that multiply each other cannot keep it busy.
 */
export function checkSize(document: DocumentNode): void {
  const fragments = fragmentsOf(document);
  let selections = 0;
  let aliases = 0;

  for (const definition of document.definitions.filter(isExecutableDefinitionNode)) {
    const repeats = new Map<string, number>();
    const walk = (set: SelectionSetNode | undefined, path: string, depth: number): void => {
      for (const node of set?.selections ?? []) {
        if (++selections > LIMITS.selections)
          throw tooMuch(
            `With its fragments spread, the document has more than ${LIMITS.selections} selections.`,
          );
        if (node.kind !== Kind.FIELD) {
          walk(
            (node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value))?.selectionSet,
            path,
            depth,
          );
          continue;
        }
        const here = `${path}.${(node.alias ?? node.name).value}`;
        repeats.set(here, (repeats.get(here) ?? 0) + 1);
        if (repeats.get(here)! > LIMITS.repeats)
          throw tooMuch(`A field is selected more than ${LIMITS.repeats} times in one place.`);
        if (node.alias && definition.kind === Kind.OPERATION_DEFINITION && ++aliases > LIMITS.aliases)
          throw tooMuch(`The document has more than ${LIMITS.aliases} aliases.`);
        if (depth > LIMITS.depth) throw tooMuch(`The query is deeper than ${LIMITS.depth} levels.`);
        // Introspection unwraps lists and non-null types with a long chain of these, which fans out nowhere.
        walk(node.selectionSet, here, depth + Number(node.name.value !== 'ofType'));
      }
    };
    walk(definition.selectionSet, '', 1);
  }
}

/** The cost of a valid operation: one for each value that it can give, and a flat price for each REST request. */
export function checkCost(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: JsonObject,
): Map<FieldNode, number> {
  const fragments = fragmentsOf(document);
  const itemCosts = new Map<FieldNode, number>();
  let flat = 0;

  const fieldsOf = (set: SelectionSetNode | undefined, parent?: string): [FieldNode, string | undefined][] =>
    (set?.selections ?? []).flatMap((node) => {
      if (node.kind === Kind.FIELD) return [[node, parent]];
      const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value)!;
      return fieldsOf(fragment.selectionSet, fragment.typeCondition?.name.value ?? parent);
    });
  const aliasesIn = (set?: SelectionSetNode): number =>
    fieldsOf(set).reduce(
      (sum, [node]) => sum + Number(Boolean(node.alias)) + aliasesIn(node.selectionSet),
      0,
    );

  function costOf(set: SelectionSetNode | undefined, type: string, pageSize?: number): number {
    let cost = 0;
    for (const [node, parent] of fieldsOf(set, type)) {
      const field = (schema.getType(parent!) as GraphQLObjectType).getFields()[node.name.value];
      cost += 1;
      if (!field) {
        // Validation bounds how deep introspection goes. Only an alias can make it give the same part twice.
        flat += (INTROSPECTION_COSTS[node.name.value] ?? 0) * (1 + aliasesIn(node.selectionSet));
        continue;
      }
      if (field.extensions.asksRest) flat += REST_REQUEST_COST;
      const each = costOf(node.selectionSet, getNamedType(field.type).name, limitOf(field, node, variables));
      itemCosts.set(node, Math.max(each, 1));
      cost += each * (isListType(getNullableType(field.type)) ? (pageSize ?? ASSUMED_LIST_LENGTH) : 1);
    }
    return cost;
  }

  const cost = costOf(operation.selectionSet, schema.getRootType(operation.operation)!.name) + flat;
  if (cost > LIMITS.cost)
    throw tooMuch(
      `The query costs ${cost}, and ${LIMITS.cost} is the most. Lower a \`limit\`, or select less.`,
    );
  return itemCosts;
}

function limitOf(
  field: GraphQLField<unknown, unknown>,
  node: FieldNode,
  variables: JsonObject,
): number | undefined {
  const given = node.arguments?.find(({ name }) => name.value === 'limit');
  const limit =
    (given && valueFromASTUntyped(given.value, variables)) ??
    field.args.find(({ name }) => name === 'limit')?.defaultValue;
  // REST refuses a negative one, but here it would pay for other fields.
  return typeof limit === 'number' ? Math.max(limit, 1) : undefined;
}
