const count = new Intl.NumberFormat('en');

export const formatCount = (value: number): string => count.format(value);

export const countOf = (value: number, noun: string): string =>
  `${formatCount(value)} ${noun}${value === 1 ? '' : 's'}`;

/** As in "a, b and 3 more". */
export function someOf(names: string[], most = 12): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '');
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  return ms < 120_000 ? `${Number((ms / 1000).toFixed(1))} s` : `${Math.round(ms / 60_000)} min`;
}

export function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}

/** An upstream may have put anything in a field. What is not text is shown as nothing. */
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** What a blank number field stands for. */
export const numberOrNull = (value: number | string): number | null => (value === '' ? null : Number(value));

/** Whether each word of a search occurs in the text, in any letter case. */
export function matchesSearch(text: string, search: string): boolean {
  const lowered = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lowered.includes(word));
}

export const callerOf = ({ agent, person }: { agent?: string | null; person?: string | null }): string =>
  [agent, person].filter(Boolean).join(' for ');
