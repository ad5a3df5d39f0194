import { hash } from 'node:crypto';
import { type Catalogue, type Definition, type DefinitionChange, listKinds } from '#contracts/catalogue';
import { digestJson, parseJson, sortedJson } from '#contracts/json';
import type { Pace } from '#contracts/large-json/pace';

/** These give what `digestJson` would give of the parsed catalogue, one definition at a time. Stored digests and ids depend on that. */

export async function digestOf(definition: Definition, pace: Pace): Promise<string> {
  return (definition.digest ??= hash('sha256', await sortedJsonOf(definition, pace)));
}

/** The order of a list, like the order of keys, is no change. */
export async function digestsOf(
  catalogue: Catalogue,
  pace: Pace,
): Promise<{ digest: string; toolsDigest: string }> {
  const sorted: Record<string, string[]> = {};
  const unordered = async <Item>(
    items: Item[],
    digest: (item: Item, pace: Pace) => Promise<string> | string,
  ): Promise<string[]> => {
    const digests: string[] = [];
    for (const item of items) {
      digests.push(await digest(item, pace));
      await pace.step();
    }
    return digests.sort();
  };
  for (const kind of listKinds) sorted[kind] = await unordered(catalogue[kind], digestOf);
  sorted.withheld = await unordered(catalogue.withheld, digestJson);
  if (catalogue.adjusted) sorted.adjusted = await unordered(catalogue.adjusted, digestJson);
  sorted.changes = await unordered(catalogue.changes, digestOfChange);
  await pace.step();
  const digest = digestJson({ ...catalogue, ...sorted });
  await pace.step();
  return { digest, toolsDigest: digestJson([sorted.tools, sorted.changes]) };
}

async function digestOfChange(
  { id, name, accepted, proposed, reason }: DefinitionChange,
  pace: Pace,
): Promise<string> {
  const before = accepted ? await sortedJsonOf(accepted, pace) : 'null';
  const after = await sortedJsonOf(proposed, pace);
  const why = reason ? `,"reason":${JSON.stringify(reason)}` : '';
  return hash(
    'sha256',
    `{"accepted":${before},"id":${JSON.stringify(id)},"name":${JSON.stringify(name)},"proposed":${after}${why}}`,
  );
}

async function sortedJsonOf({ bytes }: Definition, pace: Pace): Promise<string> {
  await pace.step();
  const value = parseJson(bytes.toString());
  await pace.step();
  return sortedJson(value);
}
