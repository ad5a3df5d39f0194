/** What "defaultEffect", "default_effect" and " Default-Effect" have in common. */
export const bareName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export const sameName = (one: string, other: string): boolean => bareName(one) === bareName(other);

/** The known name that the fewest edits lead to, unless that would change over half of the given one. */
export function nearestName(given: string, known: string[]): string | undefined {
  const bare = bareName(given);
  let nearest: string | undefined;
  let fewest = Math.floor(bare.length / 2) + 1;
  for (const name of known) {
    const edits = editDistance(bare, bareName(name));
    if (edits < fewest) [nearest, fewest] = [name, edits];
  }
  return nearest;
}

function editDistance(one: string, other: string): number {
  let above = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (let line = 0; line < one.length; line++) {
    const row = [line + 1];
    for (let at = 0; at < other.length; at++)
      row.push(Math.min(row[at]! + 1, above[at + 1]! + 1, above[at]! + Number(one[line] !== other[at])));
    above = row;
  }
  return above[other.length]!;
}
