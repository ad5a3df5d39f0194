/** A way of writing characters that would keep a detector from seeing them. */
export interface Encoding {
  /** Global, and never longer than `LONGEST_ESCAPE`. */
  escape: RegExp;
  decode(escape: string): string;
}

export const LONGEST_ESCAPE = 12;

const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export const backslashes: Encoding = {
  escape: /\\(?:["'\\/bfnrt]|u[\da-fA-F]{4}|x[\da-fA-F]{2})/g,
  decode: (escape) =>
    escape.length > 2
      ? String.fromCharCode(parseInt(escape.slice(2), 16))
      : (CONTROLS[escape[1]!] ?? escape[1]!),
};

/** Each escape is one character of UTF-8. */
export const percents: Encoding = {
  escape:
    /%(?:[0-7][\da-f]|[cd][\da-f]%[89ab][\da-f]|e[\da-f](?:%[89ab][\da-f]){2}|f[0-4](?:%[89ab][\da-f]){3})/gi,
  decode: (escape) =>
    escape.length === 3
      ? String.fromCharCode(parseInt(escape.slice(1), 16))
      : Buffer.from(escape.replaceAll('%', ''), 'hex').toString(),
};

/** Characters that show as nothing, and the typographic spaces, hyphens and full-width forms that show as ASCII. */
export const typography: Encoding = {
  escape: /[\p{Default_Ignorable_Code_Point}\u00a0\u2000-\u200a\u202f\u2010-\u2013\u3000\uff01-\uff5e]/gu,
  decode(character) {
    if (character >= '\u2010' && character <= '\u2013') return '-';
    if (character >= '\uff01' && character <= '\uff5e')
      return String.fromCharCode(character.charCodeAt(0) - 0xfee0);
    return /\p{Zs}/u.test(character) ? ' ' : '';
  },
};
