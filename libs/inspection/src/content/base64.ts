import { PAUSE } from './content.js';
import { beginsAsText, decodeText, isText } from './text.js';

/** Shorter ones are words or ids more often than not. */
const MIN_LENGTH = 20;
const SAMPLE_LENGTH = 256;

export function looksLikeBase64(text: string): boolean {
  return text.length >= MIN_LENGTH && /^[\w+/\r\n-]+={0,2}\s*$/.test(text.slice(0, SAMPLE_LENGTH));
}

/** The text that some base64 stands for, or undefined if it stands for other bytes. */
export function* decodeBase64(base64: string): Generator<typeof PAUSE, string | undefined> {
  if (!beginsAsText(Buffer.from(base64.slice(0, SAMPLE_LENGTH), 'base64'))) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  yield PAUSE;
  return isText(bytes) ? yield* decodeText(bytes) : undefined;
}

/** In the alphabet of the original. Some APIs, Gmail's for one, use the alphabet for URLs. */
export function encodeBase64(text: string, original: string): string {
  const isForUrls = /[-_]/.test(original) || (!/[+/=\n]/.test(original) && original.length % 4 > 0);
  return Buffer.from(text).toString(isForUrls ? 'base64url' : 'base64');
}
