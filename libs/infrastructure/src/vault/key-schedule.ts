import { calculateJwkThumbprint, exportJWK, generateKeyPair, type JWK } from 'jose';
import { TOKEN_ALGORITHM } from '#contracts/access-tokens';

/** More than it takes every replica to learn of a key, plus a verifier's cache and jose's cooldown of 30 s. */
export const LEAD_MS = 60_000;
/** For a replica that goes on signing with a key until it hears of the next, and for clocks that differ. */
const SLACK_MS = 60_000;

export interface ScheduledKey {
  jwk: JWK & { kid: string };
  /** From when every verifier can get it. */
  knownFrom: number;
  /** Null for the spare, which is published ahead so that a rotation can take effect at once. */
  signsFrom: number | null;
}

/** Oldest first. The last is the spare. */
export type KeySchedule = ScheduledKey[];

export async function newKey(): Promise<ScheduledKey['jwk']> {
  const { privateKey } = await generateKeyPair(TOKEN_ALGORITHM, { extractable: true });
  const jwk = await exportJWK(privateKey);
  return { ...jwk, kid: await calculateJwkThumbprint(jwk), alg: TOKEN_ALGORITHM, use: 'sig' };
}

export async function startingWith(jwk: ScheduledKey['jwk'], spareKnownFrom = 0): Promise<KeySchedule> {
  return [
    { jwk, knownFrom: 0, signsFrom: 0 },
    { jwk: await newKey(), knownFrom: spareKnownFrom, signsFrom: null },
  ];
}

export function signerOf(keys: KeySchedule, now = Date.now()): ScheduledKey {
  return keys.findLast(({ signsFrom }) => signsFrom !== null && signsFrom <= now) ?? keys[0]!;
}

/** Without those whose last token has expired. */
export function liveKeys(keys: KeySchedule, tokenMs: number, now = Date.now()): KeySchedule {
  return keys.filter((_key, at) => now < (keys[at + 1]?.signsFrom ?? Infinity) + tokenMs + SLACK_MS);
}

/** Undefined if a key that has signed nothing is about to take over anyway. */
export async function rotated(
  keys: KeySchedule,
  tokenMs: number,
  now = Date.now(),
): Promise<KeySchedule | undefined> {
  if (keys.at(-2)!.signsFrom! > now) return undefined;
  const spare = keys.at(-1)!;
  return [
    ...liveKeys(keys, tokenMs, now).slice(0, -1),
    { ...spare, signsFrom: Math.max(now, spare.knownFrom) },
    { jwk: await newKey(), knownFrom: now + LEAD_MS, signsFrom: null },
  ];
}
