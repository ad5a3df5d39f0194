import type { NewQuota } from '#admin/quota.schema';
import { describeLimit } from '#contracts/quota-limit';
import { audienceOf } from './rule-audience.js';

/** Says whom a quota is for, as in "group support, per person". */
export function audienceOfQuota(quota: Pick<NewQuota, 'agent' | 'group' | 'person' | 'per'>): string {
  return audienceOf(quota) + (quota.per ? `, per ${quota.per}` : '');
}

/** As in "mail send for anyone: 50 calls per hour". */
export function titleOfQuota(quota: NewQuota): string {
  const note = quota.mode === 'observe' ? ' (only observes)' : '';
  return `${quota.connection} ${quota.target} for ${audienceOfQuota(quota)}: ${describeLimit(quota)}${note}`;
}
