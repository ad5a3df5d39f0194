import { withLabels } from './field-errors.js';

test.each([
  ['hosts.0: must be a host name', 'Hosts (entry 1): must be a host name'],
  ['url: is required; auth.clientId: must not be empty', 'URL: is required; Client ID: must not be empty'],
  ['when: at 1:7: it ends too soon.', 'Condition: at 1:7: it ends too soon.'],
  ['headers.X-Team: must be text', 'Headers, X-Team: must be text'],
  ['mappings.1.workspace: is required', 'Mappings (entry 2), Workspace: is required'],
  ['auth.clientSecret: give auth.clientId with it.', 'Client secret: give “Client ID” with it.'],
  [
    'It names https://auth.example.com, or auth.issuer.example.',
    'It names https://auth.example.com, or auth.issuer.example.',
  ],
  ['Set auth.sendResource to false.', 'Set “Send the resource parameter” to off.'],
  ["A manager must update the server's auth.", 'A manager must update its authentication.'],
  [
    "Add it to the workspace's tokenForwardingOrigins.",
    'Add it to the origins for people’s own tokens, in the workspace’s settings.',
  ],
  ['Sign in first. To go ahead anyway, give force=true.', 'Sign in first.'],
  ['It has a, b and more (GET /accounts/mail/scopes).', 'It has a, b and more.'],
  ['document: no key; give oauth or apiKey', 'Document: no key; give the header for the API key'],
  ['constructor: is required', 'Constructor: is required'],
  ['Give at most one; the rest is refused.', 'Give at most one; the rest is refused.'],
])('%s', (detail, shown) => {
  expect(withLabels(detail)).toBe(shown);
});
