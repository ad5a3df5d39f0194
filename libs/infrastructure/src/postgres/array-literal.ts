/** An array of texts as PostgreSQL reads it. `pg` writes the same, but is slower over thousands of them. */
export function arrayLiteral(texts: (string | null | undefined)[]): string {
  return `{${texts.map((text) => (typeof text === 'string' ? `"${escaped(text)}"` : 'NULL')).join()}}`;
}

function escaped(text: string): string {
  return /["\\]/.test(text) ? text.replace(/["\\]/g, '\\$&') : text;
}
