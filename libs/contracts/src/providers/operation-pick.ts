import { isPicked, MAX_LISTED_OPERATIONS, type OperationPick } from './operation.js';

/** What `kept` has is not checked for its spelling, since an import may have taken it away meanwhile. */
export function faultOfPick(
  pick: OperationPick,
  operations: { id: string; tags: string[] }[],
  kept?: OperationPick | null,
): string | undefined {
  const known = { tags: operations.flatMap(({ tags }) => tags), names: operations.map(({ id }) => id) };
  for (const field of ['tags', 'names'] as const) {
    const unknown = pick[field].find((name) => !known[field].includes(name) && !kept?.[field].includes(name));
    if (unknown === undefined) continue;
    const near = known[field].find((name) => plain(name) === plain(unknown));
    const what = field === 'tags' ? `with the tag "${unknown}"` : `"${unknown}"`;
    return `the provider has no operation ${what}.${near ? ` Did you mean "${near}"?` : ''}`;
  }
  const count = operations.filter((each) => isPicked(pick, each.id, each)).length;
  if (count <= MAX_LISTED_OPERATIONS) return undefined;
  return `this picks ${count} operations, and at most ${MAX_LISTED_OPERATIONS} can be listed. Pick fewer: the rest are found by search.`;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]|s$/gu, '');
}
