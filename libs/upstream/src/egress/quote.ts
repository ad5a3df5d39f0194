const MAX_LENGTH = 200;

/** An upstream's own words, bounded, to go inside one of our messages. */
export function quote(text: unknown): string {
  if (typeof text !== 'string' || !text) return '';
  // An inspection would not know half a token.
  const shown = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH).replace(/[\w-]+$/, '')}…` : text;
  return ` (${JSON.stringify(shown)})`;
}

export function hasQuote(message: string): boolean {
  return message.includes(' ("');
}
