import { KeyRound } from 'lucide-react';
import type { Key } from '../../api/api-types.js';
import { countOf, shorten } from '../../text/formats.js';
import { keyNameOf, keyStatusOf } from '../keys/key-terms.js';
import type { Task } from './task-list.js';

const WEEK_MS = 7 * 86_400_000;

/** Keys that will expire soon, that nobody uses, or that have lately rotated themselves. */
export function keyTasksOf(keys: Key[]): Task[] {
  const byId = new Map<string | null, Key>(keys.map((key) => [key.id, key]));
  const isCurrent = (key: Key): boolean => Boolean(keyStatusOf(key).isActive) && !key.replacedBy;
  const goesOn = (key?: Key): boolean =>
    key !== undefined && (isCurrent(key) || goesOn(byId.get(key.replacedBy)));
  const expiring = keys.filter(
    (key) =>
      key.kind !== 'oauth' &&
      isCurrent(key) &&
      key.expiresAt &&
      Date.parse(key.expiresAt) - Date.now() < WEEK_MS,
  );
  const stale = keys.filter((key) => key.stale);
  const selfRotated = keys.filter(({ rotatedItself, replacedBy }) => {
    const next = byId.get(replacedBy);
    return rotatedItself && goesOn(next) && Date.now() - Date.parse(next!.createdAt) < WEEK_MS;
  });
  const task = (some: Key[], title: string, advice?: string): Task[] =>
    some.length === 0
      ? []
      : [
          {
            title,
            detail: advice && shorten(`${advice}: ${some.map(keyNameOf).join(', ')}`, 160),
            to: 'settings',
            search: { tab: 'keys' },
            color: 'yellow',
            icon: <KeyRound size={16} />,
          },
        ];
  return [
    ...task(
      selfRotated,
      `${countOf(selfRotated.length, 'key')} rotated ${selfRotated.length === 1 ? 'itself' : 'themselves'} this week`,
      'If the owner did not do that, revoke the new key',
    ),
    ...task(expiring, `${countOf(expiring.length, 'key')} will expire within a week`),
    ...task(stale, countOf(stale.length, 'stale key'), 'Not used for 30 days'),
  ];
}
