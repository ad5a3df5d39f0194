import type { EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { RIGHTS } from '#contracts/roles';
import type { InspectionEntity } from '../tables/inspection.entity.js';
import type { KeyEntity } from '../tables/key.entity.js';
import { findMember, type MemberEntity } from '../tables/member.entity.js';
import type { WebhookEntity } from '../tables/webhook.entity.js';

/** Keys and webhooks go only to somebody who could have made them. */
export async function findHeir(
  manager: EntityManager,
  from: MemberEntity,
  person: string,
  keys: KeyEntity[],
  webhooks: WebhookEntity[],
  inspections: InspectionEntity[],
): Promise<MemberEntity> {
  const refusal = (reason: string): ToolgateError =>
    new ToolgateError('invalid_request', `handOverTo: ${reason}`);
  const heir = await findMember(manager, from.workspace, person).catch((error: ToolgateError) => {
    throw error.code === 'not_found' ? refusal(`there is no person "${person}".`) : error;
  });
  if (heir.id === from.id) throw refusal('must be somebody else.');
  if (heir.suspended) throw refusal(`${heir.email} is suspended.`);
  if (!RIGHTS[heir.role].manages) throw refusal(`${heir.email} is neither an admin nor a power user.`);
  if (heir.role !== 'admin' && keys.some(({ kind }) => kind === 'platform'))
    throw refusal(`there are platform keys to hand over, and ${heir.email} is not an admin.`);
  if (heir.role !== 'admin' && webhooks.length > 0)
    throw refusal(`there are webhooks to hand over, and ${heir.email} is not an admin.`);
  if (heir.role !== 'admin' && inspections.length > 0)
    throw refusal(
      `there are inspections with an outside service to hand over, and ${heir.email} is not an admin.`,
    );
  return heir;
}
