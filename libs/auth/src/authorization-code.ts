import { z } from 'zod';
import { ToolgateError } from '#contracts/errors';
import { grantKindSchema } from '#contracts/state';
import { authMode } from './auth-mode.js';
import { clientIdSchema } from './fields.schema.js';
import { clientFields, endpointSchema, showClient, storeClient } from './oauth-client.js';

/** A person signs in to the upstream, for everybody or for themselves. */
export const authorizationCode = authMode({
  schema: z.strictObject({
    type: z.literal('oauth'),
    grant: grantKindSchema.optional().describe('As it was, or shared, unless given'),
    clientId: clientIdSchema.nullish().describe('Of a pre-registered client'),
    authorizationEndpoint: endpointSchema.nullish(),
    ...clientFields,
  }),
  store(input, place) {
    const plan = storeClient(input, place);
    const { tokenEndpoint, authorizationEndpoint, issuer } = plan.oauth;
    if (!tokenEndpoint || authorizationEndpoint || issuer) return plan;
    throw new ToolgateError(
      'invalid_request',
      'auth.tokenEndpoint: give auth.authorizationEndpoint or auth.issuer with it.',
    );
  },
  show: showClient,
  apply: async (sources) => sources.withGrant(await sources.url()),
  renewal: 'refresh_token',
  signIn: 'required',
});
