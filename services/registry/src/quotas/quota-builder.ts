import { randomUUID } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import type { NewQuota, QuotaPatch } from '#admin/quota.schema';
import { ToolgateError } from '#contracts/errors';
import type { Quota } from '#contracts/state';
import { checkLimit, checkSum } from '#policy/quota-amount';
import type { Actor } from '../access/actor.js';
import { agentNames } from '../tables/agent.entity.js';
import { groupNames } from '../tables/group.entity.js';
import { findMember } from '../tables/member.entity.js';
import { placeOf } from '../targets/places.js';

/** The quota that some input stands for, if this person may write it. */
export async function buildQuota(manager: EntityManager, actor: Actor, input: NewQuota): Promise<Quota> {
  const { workspace } = actor;
  const { connection, target, agent, group, person, per = null, force, ...settings } = input;
  const place = await placeOf(manager, actor, input, 'quota');
  if ([agent, group, person].filter((name) => typeof name === 'string').length > 1)
    throw new ToolgateError('invalid_request', 'Give at most one of agent, group and person.');
  const quota: Quota = {
    ...{ id: randomUUID(), workspace, ...place, per, limit: input.limit, window: input.window },
    ...{ sum: null, name: null, message: null, mode: null },
    agentId: typeof agent === 'string' ? (await agentNames.find(manager, workspace, agent)).id : null,
    groupId: typeof group === 'string' ? (await groupNames.find(manager, workspace, group)).id : null,
    memberId: typeof person === 'string' ? (await findMember(manager, workspace, person)).id : null,
  };
  return withSettings(quota, settings);
}

/** Sets the fields that are given, and throws if the quota could not work with them. */
export function withSettings<Changed extends Quota>(quota: Changed, { mode, ...plain }: QuotaPatch): Changed {
  const settings = Object.entries({ ...plain, mode: mode === 'enforce' ? null : mode });
  Object.assign(quota, Object.fromEntries(settings.filter(([, value]) => value !== undefined)));
  checkSum(quota);
  checkLimit(quota);
  return quota;
}
