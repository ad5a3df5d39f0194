import { digestJson } from '#contracts/json';
import { objectPieces, type Pieces } from '#contracts/large-json/join-json';
import { Pace } from '#contracts/large-json/pace';
import type { Provider, ProviderDefinition } from '#contracts/provider';
import { splitDefinition } from '#contracts/providers/definition';
import { describeHiddenText } from '#inspection/hidden-in-definition';
import type { PackedOperation } from '../tables/operation.entity.js';

/** A definition as the registry's main thread handles it, which is without parsing its operations. */
export interface PackedDefinition {
  provider: Provider;
  /** By the keys of the endpoints. */
  operations: Map<string, PackedOperation>;
}

export interface GivenDefinition extends PackedDefinition {
  /** Says where it has hidden text, if it has any. */
  hiddenText?: string;
}

/** This runs on the thread that has read the definition. */
export async function pack(definition: ProviderDefinition): Promise<GivenDefinition> {
  const { provider, operations } = splitDefinition(definition);
  const packed = Object.entries(operations).map(([key, operation]): [string, PackedOperation] => {
    const { summary, tags, host } = operation;
    return [
      key,
      { digest: digestJson(operation), outline: { summary, tags, host }, json: JSON.stringify(operation) },
    ];
  });
  const hiddenText = await describeHiddenText(JSON.stringify(definition), new Pace());
  return { provider, operations: new Map(packed), hiddenText };
}

/** The JSON of a `ProviderDefinition`. */
export function definitionPieces(
  { endpoints, ...fields }: Provider,
  jsonOf: (key: string) => string | undefined,
): Pieces {
  const members = Object.entries(endpoints).map(([key, endpoint]): [string, Pieces] => [
    key,
    withOperation(endpoint, () => jsonOf(key)),
  ]);
  return objectPieces(fields, { endpoints: objectPieces({}, Object.fromEntries(members)) });
}

export function* withOperation(plain: object, jsonOf: () => string | undefined): Pieces {
  const json = jsonOf();
  yield* objectPieces(plain, json ? { operation: [json] } : {});
}
