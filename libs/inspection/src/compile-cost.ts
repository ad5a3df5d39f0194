/** One piece of RE2's syntax: quoted text, an escape, a class, a count, flags or a character. */
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[xpP]\{[^}]*\}|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\\\]])*\]|\{(?<least>\d+)(?:,(?<most>\d*))?\}|\(\?[a-zA-Z-]*\)|./gsu;
/** A count after one of these is about what came before it. */
const ADDS_NOTHING = /^(?:\(\?|\\Q\\E|[?*+]$)/;
const IGNORES_CASE = /\(\?[a-zA-Z]*i/;
const RANGE_END = /-(?:\\x\{(?<hex>[\da-f]+)\}|(?<letter>\P{ASCII}))/giu;
/** One takes about as long as folding the case of so many characters. */
const UNICODE_CLASS = 4096;

/** About how many characters and classes a pattern has once its counts are written out, as the compiler does first. */
export function expandedLength(pattern: string): number {
  const outer: number[] = [];
  let [length, last] = [0, 0];
  for (const { 0: token, groups } of pattern.matchAll(TOKEN)) {
    if (token === '(') {
      outer.push(length);
      [length, last] = [1, 0];
    } else if (token === ')') {
      last = length;
      length += outer.pop() ?? 0;
    } else if (groups!.least) {
      const count = Math.max(1, Number(groups!.least), Number(groups!.most ?? 0));
      length += last * (count - 1);
      last *= count;
    } else if (!ADDS_NOTHING.test(token)) length += last = token.startsWith('\\Q') ? token.length : 1;
  }
  return length;
}

/** At most how many characters the compiler visits for a pattern's classes. To ignore case, it visits each of a range. */
export function classWork(pattern: string): number {
  let work = UNICODE_CLASS * (pattern.match(/\\p/gi)?.length ?? 0);
  if (IGNORES_CASE.test(pattern))
    for (const { groups } of pattern.matchAll(RANGE_END))
      work += groups!.letter?.codePointAt(0) ?? parseInt(groups!.hex!, 16);
  return work;
}
