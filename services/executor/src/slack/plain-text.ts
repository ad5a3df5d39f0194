/** What draws nothing, passes for a space or reorders its neighbours. */
const HIDDEN = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]/gu;
/** The start of an entity, a mention or a link. Plain text should show these as they are, and this does not rely on it. */
const MARKUP = /&(?=#?\w+;)|<(?=[!@#]|[a-z][a-z\d+.-]*:)/gi;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
const MAX_INDENT = 8;

/** Somebody else's text on one line, with each character that could deceive written as its JSON escape. */
export function revealed(text: string): string {
  return text.replace(HIDDEN, escaped).replace(MARKUP, escaped);
}

/** Indents JSON without parsing it, so numbers keep their digits. Needless escapes are decoded: "\u0072m" reads "rm". */
export function revealedJson(json: string): string {
  let depth = 0;
  const line = (): string => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  const tokens = (json.match(JSON_TOKEN) ?? []).map((token) => {
    if (token.startsWith('"')) return revealed(JSON.stringify(JSON.parse(token)));
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') {
      depth--;
      return line() + token;
    }
    if (token === '{' || token === '[' || token === ',') return token + line();
    return token === ':' ? ': ' : token.replace(/\s/g, '');
  });
  return tokens.join('');
}

function escaped(character: string): string {
  return character.replace(
    /[^]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
}
