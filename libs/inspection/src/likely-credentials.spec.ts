import { findCredentialArgument, isLikelyCredential } from './likely-credentials.js';

test.each([
  ['PGPASSWORD', 'hunter2', true],
  ['apiKey', 'abc', true],
  ['SERVICE_KEY', 'abcdef0123456789', true],
  ['HEADERS', '{"Authorization": "Bearer abcdefghijklmnop"}', true],
  ['DB', 'redis://:hunter2@cache:6379', true],
  ['X', `ghp_${'aB3'.repeat(12)}`, true],
  ['MAX_TOKENS', '4096', false],
  ['TOKEN_URL', 'https://example.com/token', false],
  ['PROJECT_KEY', 'OPS', false],
  ['USE_TOKEN', 'true', false],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/srv/keys/app.json', false],
  ['URL', 'http://example.com:8080/a@b', false],
])('%s=%s: %s', (name, value, isLikely) => expect(isLikelyCredential(name, value)).toBe(isLikely));

test.each([
  ['server --access-token=abc', 1],
  ['server --password abc', 2],
  ['server API_KEY=abc', 1],
  ['server --no-token stdio --token --verbose --max-tokens 5', -1],
])('in %s, the credential is at %d', (line, at) => expect(findCredentialArgument(line.split(' '))).toBe(at));
