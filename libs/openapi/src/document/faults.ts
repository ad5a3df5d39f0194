import { ToolgateError } from '#contracts/errors';
import { lineOf, visible } from './text.js';

export type Skipped = { endpoint: string; reason: string }[];

/** Why one operation is left out. The others are not affected. */
export class BadOperation extends Error {}

/** Why nothing can be imported. */
export function badDocument(reason: string): ToolgateError {
  return new ToolgateError('invalid_request', `document: ${reason}.`);
}

export function skip(endpoint: string, reason: string): Skipped[number] {
  return { endpoint: visible(lineOf(endpoint, 600) ?? ''), reason: visible(lineOf(reason, 600) ?? '') };
}
