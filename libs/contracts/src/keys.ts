import { hash, randomBytes } from 'node:crypto';
import type { Key } from './state.js';

export const KEY_PATTERN = /tg_[a-z]{1,16}_[\w-]{43}/g;

export const OPERATOR_KEY_PREFIX = 'tg_operator_';

/** Whether the admin key or an operator key is in this text. Only the registry knows them, so others go by their form. */
export function holdsOperatorsKey(text: string): boolean {
  return /tg_(admin|operator)_[\w-]{43}/.test(text);
}

export function generateKey(kind: Key['kind'] | 'operator'): string {
  return `tg_${kind}_${randomBytes(32).toString('base64url')}`;
}

/** A key holds 256 random bits, so a fast hash is enough. */
export function hashKey(key: string): string {
  return hash('sha256', key);
}

/** The hash of the key in an Authorization header. The key itself goes no further than the controller. */
export function bearerKeyHash(authorization: string | undefined): string | undefined {
  const key = bearerOf(authorization);
  return key && hashKey(key);
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
}
