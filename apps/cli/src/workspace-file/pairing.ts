/** Gives each entry of a file the id of the one that it continues. `likenesses` go from the surest sign to the least sure. */
export function paired<Entry extends { id?: string }>(
  live: Entry[],
  written: Entry[],
  likenesses: ((old: Entry, entry: Entry) => unknown)[],
): Entry[] {
  const free = new Set(live);
  const entries = written.map((entry) => ({ ...entry }));
  for (const isLike of likenesses) {
    for (const entry of entries.filter(({ id }) => !id)) {
      const old = free.values().find((each) => isLike(each, entry));
      if (old && free.delete(old)) entry.id = old.id;
    }
  }
  return entries;
}

/** A likeness of two entries that have a key, and the same one. */
export const sameKey =
  <Entry>(keyOf: (entry: Entry) => string | undefined) =>
  (old: Entry, entry: Entry): boolean =>
    keyOf(entry) !== undefined && keyOf(old) === keyOf(entry);
