import { hiddenText } from '#inspection/built-in/hidden-text';

/** PostgreSQL refuses NUL and half a surrogate pair, which `JSON.stringify` writes as these escapes. */
const UNSTORABLE = /(?<!\\)(\\\\)*\\u(0000|d[89a-f])/;

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((each) => typeof each === 'string') : [];
}

export function lineOf(value: unknown, maxLength: number): string | undefined {
  if (typeof value !== 'string') return undefined;
  return (
    value
      .slice(0, maxLength)
      .replace(/[\p{Cc}\p{Cs}]/gu, ' ')
      .trim() || undefined
  );
}

/** A description without its layout, cut after a sentence if one ends late enough. */
export function proseOf(value: unknown, maxLength: number): string | undefined {
  if (typeof value !== 'string' || maxLength === 0) return undefined;
  const text = value
    .slice(0, 2 * maxLength + 200)
    .replace(/<\/?(p|br|li|ul|ol|div|b|i|em|strong|code|span|a)( [^<>]{0,300})?\/?>/gi, ' ')
    .replace(/(?:[^\S\ufeff]|[\p{Cc}\p{Cs}])+/gu, (run) => (run.includes('\n') ? '\n' : ' '))
    .trim();
  if (text.length <= maxLength) return text || undefined;
  const end = text.slice(0, maxLength).search(/\.\s(?!.*\.\s)/s);
  if (end > maxLength / 3) return text.slice(0, end + 1);
  return `${text.slice(0, maxLength - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** `listHTTPRoutes` and `list_http-routes` both give list, http and routes. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z])/g, '$1 $2');
  return spaced.toLowerCase().match(/[a-z]+/g) ?? [];
}

export function hasHiddenText(value: unknown): boolean {
  for (const hit of hiddenText.find(JSON.stringify(value) ?? '', 0)) if (hit) return true;
  return false;
}

export function isStorable(value: unknown): boolean {
  return !UNSTORABLE.test(JSON.stringify(value));
}

/** For a name or a message, where the visible rest is still of use. */
export function visible(text: string): string {
  return hasHiddenText(text) ? text.replace(/\p{Default_Ignorable_Code_Point}/gu, '') : text;
}
