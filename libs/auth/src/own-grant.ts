import { ToolgateError } from '#contracts/errors';
import { type AuthType, grantKindSchema } from '#contracts/state';
import type { Place } from './auth-mode.js';

export const ownGrantSchema = grantKindSchema
  .nullish()
  .describe('With per_person, each person enters their own. As it was, or shared, unless given');

/** Whether each person is to enter their own. `valueField` names a shared value, if one came with the request. */
export function isOwnGrant(
  { type, grant }: { type: AuthType; grant?: string | null },
  before: Place['before'],
  valueField?: string | false,
): boolean {
  const isOwn =
    (grant === undefined && before?.authType === type ? before.authGrant : grant) === 'per_person';
  if (isOwn && valueField)
    throw new ToolgateError(
      'invalid_request',
      `${valueField}: with the grant per_person, each person enters their own afterwards. Leave it out, or give auth.grant "shared".`,
    );
  return isOwn;
}
