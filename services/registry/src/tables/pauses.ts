import type { PauseFields } from '#admin/pause.schema';
import { ToolgateError } from '#contracts/errors';
import type { Pause } from '#contracts/state';

/** What is stored after a change. A field that the change leaves out stays as it is. */
export function pauseAfter(
  before: Pause | null,
  { paused, pauseReason }: Partial<PauseFields>,
): Pause | null {
  if (paused ?? before)
    return { reason: pauseReason === undefined ? (before?.reason ?? null) : pauseReason || null };
  if (pauseReason) throw new ToolgateError('invalid_request', 'pauseReason: goes only with a pause.');
  return null;
}

export function pauseView(pause: Pause | null): PauseFields {
  return { paused: pause !== null, pauseReason: pause?.reason ?? null };
}

/** A pause that begins or ends names the audit record, so that it stands out. */
export function actionAfter(action: string, before: Pause | null, after: Pause | null): string {
  return !before === !after ? action : action.replace(/\.updated$/, after ? '.paused' : '.resumed');
}
