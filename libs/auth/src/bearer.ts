import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import { authMode } from './auth-mode.js';
import { secretText } from './fields.schema.js';
import { isOwnGrant, ownGrantSchema } from './own-grant.js';
import { storeHeaders } from './stored-headers.js';

export const bearer = authMode({
  schema: z.strictObject({ type: z.literal('bearer'), token: secretText.nullish(), grant: ownGrantSchema }),
  store(input, place) {
    const { type, token } = input;
    if (isOwnGrant(input, place.before, token ? 'auth.token' : false))
      return { authGrant: 'per_person', authHeaderNames: ['authorization'] };
    return storeHeaders(type, 'auth.token', token ? headerOf(token) : {}, place);
  },
  show: ({ authGrant }) => (authGrant ? { grant: authGrant } : {}),
  apply: (sources) => sources.storedHeaders(),
  ownHeaders({ token }) {
    if (!token) throw new ToolgateError('invalid_request', 'token: this server takes a bearer token.');
    return headerOf(token);
  },
});

/** People paste the scheme along with the token. */
function headerOf(token: string): Record<string, string> {
  return { authorization: `Bearer ${token.replace(/^Bearer +/i, '')}` };
}
