const PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\])/gs;
const WORD = new RegExp(`(?:${PART.source})+`, 'gs');

/** As a shell would need it written. */
export function joinWords(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** Splits by a shell's quotes, and expands nothing. Undefined if a quote is left open. */
export function splitWords(line: string): string[] | undefined {
  if (line.replace(WORD, '').trim()) return undefined;
  const unquote = (
    _part: string,
    single?: string,
    double?: string,
    escaped?: string,
    plain?: string,
  ): string => single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? plain ?? (escaped === '\n' ? '' : escaped!);
  return (line.match(WORD) ?? [])
    .filter((word) => word !== '\\\n')
    .map((word) => word.replace(PART, unquote));
}
