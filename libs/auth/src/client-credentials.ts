import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import { authMode } from './auth-mode.js';
import { clientIdSchema } from './fields.schema.js';
import { clientFields, showClient, storeClient } from './oauth-client.js';

/** Toolgate gets a token in its own name, with a client's id and its secret, key or certificate. */
export const clientCredentials = authMode({
  schema: z.strictObject({
    type: z.literal('client_credentials'),
    clientId: clientIdSchema,
    ...clientFields,
  }),
  store(input, place) {
    const plan = storeClient(input, place);
    if (plan.secret || plan.authSecretId || plan.oauth.clientAuth) return plan;
    throw new ToolgateError('credential_required', 'auth.clientSecret: a value is required.');
  },
  show: (stored) => ({ ...showClient(stored), grant: undefined }),
  apply: async (sources) => sources.withGrant(await sources.url()),
  renewal: 'client_credentials',
});
