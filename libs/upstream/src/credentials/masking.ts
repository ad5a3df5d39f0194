import { unescape } from 'node:querystring';
import { isObject } from '#contracts/json';
import { SETTING_HEADER } from '#contracts/mcp/headers';
import { within } from '#infrastructure/timing';

export const MASK = '[masked by Toolgate]';
/** Anything shorter would turn up in honest answers by chance. */
const MIN_SECRET_LENGTH = 12;

const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w.~+/=%\\-]/.test(String.fromCharCode(byte))),
);
const PAUSE = Buffer.alloc(0);
const PAUSE_MS = 100;
const TOKEN_LIKE = /[\dA-Z]|.{24}/;
const SECRET_NAME = /key|token|secret|auth|pass|sig|cred|code|access|session|^[kt]=/i;

/** Each value but those of settings, without its scheme ("Bearer", "Basic") if it has one. */
export function secretsOfHeaders(headers: Record<string, string>): string[] {
  return Object.entries(headers).flatMap(([name, value]) => {
    if (SETTING_HEADER.test(name)) return [];
    const credential = value.replace(/^[A-Za-z]+ +(?=\S+$)/, '');
    return spellings(credential.length >= MIN_SECRET_LENGTH ? credential : value);
  });
}

/**
 * A URL does not say which part is secret. Masking an ordinary word, such as a repository's name in the
 * path, would damage honest answers, so a part must look like a token, or be named like one, to be masked alone.
 */
export function secretsOfUrl(url: URL): string[] {
  const segments = url.pathname.split('/').filter((segment) => TOKEN_LIKE.test(segment));
  const values = url.search
    .slice(1)
    .split('&')
    .flatMap((pair) => {
      const value = pair.replace(/^[^=]*=(?=[^=])/, '');
      return SECRET_NAME.test(pair.slice(0, -value.length)) || TOKEN_LIKE.test(unescape(value))
        ? [value]
        : [];
    });
  const whole = url.host + url.pathname + url.search;
  return [whole, ...segments, ...values].flatMap((part) => [
    ...spellings(part),
    ...spellings(unescape(part)),
  ]);
}

/** As it is, inside JSON text, and inside a URL. */
export function spellings(secret: string, minLength = MIN_SECRET_LENGTH): string[] {
  if (secret.length < minLength) return [];
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())];
}

/** Masks a parsed message, so that no JSON escape can hide an echo. Unchanged parts are not copied. */
export function maskSecrets(value: unknown, secrets: string[]): unknown {
  return secrets.length === 0
    ? value
    : mask(
        value,
        secrets,
        secrets.some((secret) => /^\d+$/.test(secret)),
      );
}

function mask(value: unknown, secrets: string[], canBeNumber: boolean): unknown {
  if (typeof value === 'string') return maskText(value, secrets);
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++)
      value[index] = mask(value[index], secrets, canBeNumber);
    return value;
  }
  if (!isObject(value)) return canBeNumber && secrets.includes(JSON.stringify(value)) ? MASK : value;

  let hasSecretKey = false;
  for (const key of Object.keys(value)) {
    value[key] = mask(value[key], secrets, canBeNumber);
    hasSecretKey ||= maskText(key, secrets) !== key;
  }
  if (!hasSecretKey) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [maskText(key, secrets), member]));
}

/** Overwrites each secret with as many bytes, so that lengths and ranges still hold. */
export async function* maskStream(chunks: AsyncIterable<Buffer>, secrets: string[]): AsyncGenerator<Buffer> {
  const spelled = new Set(secrets.flatMap((secret) => [secret, secret.replaceAll('/', '\\/')]));
  const needles = [...spelled].map((secret) => Buffer.from(secret));
  const reach = Math.max(0, ...needles.map(({ length }) => length - 1));
  const startOfLastWord = lastWordFinder(needles, reach);
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of withPauses(chunks, () => held.length > 0)) {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    for (const needle of needles) {
      for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + needle.length))
        bytes.write(maskOfLength(needle.length), at);
    }
    // An upstream that pauses may be waiting for its reader, who then gets all that cannot begin a secret.
    const safe =
      chunk === PAUSE
        ? Math.min(...needles.map((needle) => startOfPrefix(bytes, needle)))
        : startOfLastWord(bytes);
    held = bytes.subarray(safe);
    if (safe > 0) yield bytes.subarray(0, safe);
  }
  if (held.length > 0) yield held;
}

/** Puts in `PAUSE` where the next chunk is slow to come, while that matters. */
async function* withPauses(chunks: AsyncIterable<Buffer>, matters: () => boolean): AsyncGenerator<Buffer> {
  const iterator = chunks[Symbol.asyncIterator]();
  try {
    for (;;) {
      const coming = iterator.next();
      if (matters() && !(await within(PAUSE_MS, coming))) yield PAUSE;
      const next = await coming;
      if (next.done) return;
      yield next.value;
    }
  } finally {
    // It ends only once the chunk that was asked for has come.
    iterator.return?.().catch(() => undefined);
  }
}

/** Where the bytes end in the beginning of the needle, or else their length. */
function startOfPrefix(bytes: Buffer, needle: Buffer): number {
  let at = bytes.indexOf(needle[0]!, Math.max(0, bytes.length - needle.length + 1));
  while (at >= 0 && needle.compare(bytes, at, bytes.length, 0, bytes.length - at) !== 0)
    at = bytes.indexOf(needle[0]!, at + 1);
  return at < 0 ? bytes.length : at;
}

export function maskOfLength(length: number): string {
  return length < MASK.length ? '*'.repeat(length) : MASK.padEnd(length, '*');
}

/**
 * What a stream must hold back of a chunk: the word that it ends in, up to `reach` bytes, whether or not that begins like
 * a secret. If only such beginnings were held back, a caller could have guesses echoed and learn a secret letter by letter.
 */
export function lastWordFinder(needles: Buffer[], reach: number): (bytes: Buffer) => number {
  const inWord = WORD_BYTES.slice();
  for (const needle of needles) for (const byte of needle) inWord[byte] = 1;
  return (bytes) => {
    let start = bytes.length;
    while (start > Math.max(0, bytes.length - reach) && inWord[bytes[start - 1]!]) start--;
    return start;
  };
}

function maskText(text: string, secrets: string[]): string {
  return secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}
