import type { Grant } from '#upstream/oauth/grant';
import { endsOtherGrants } from './revocation.js';

test.each([
  ['https://oauth2.googleapis.com/revoke', true],
  ['https://accounts.google.com/o/oauth2/revoke', true],
  ['http://127.0.0.1:4321/revoke', true],
  ['https://accounts.zoho.com/oauth/v2/token/revoke', false],
  ['https://id.example/revoke', false],
  [undefined, false],
])("with Google's marks, revoking at %s ends other grants: %s", (revocation_endpoint, ends) =>
  expect(endsOtherGrants({ server: { vendor: 'google', revocation_endpoint } } as Grant)).toBe(ends),
);
