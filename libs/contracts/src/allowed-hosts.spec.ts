import * as fc from 'fast-check';
import {
  allowedHostSchema,
  expandHosts,
  isAllowedHost,
  readAllowedHost,
  readHostAndPort,
  secretHostSchema,
} from './allowed-hosts.js';

test.each([
  ['API.Example.com.', 'api.example.com'],
  ['bücher.example:0443', 'xn--bcher-kva.example:443'],
  ['*.Example.com:8443', '*.example.com:8443'],
  ['[0:0::1]:80', '[::1]:80'],
  ['127.0.0.1:8000', '127.0.0.1:8000'],
])('%s is spelled %s', (text, entry) => expect(allowedHostSchema.parse(text)).toBe(entry));

test.each([
  ...['', '*', '*.com', 'a.*.com', 'https://a.example', 'a.example/x', 'u@a.example', 'a.example:0'],
  ...['a.example:65536', 'a..example', 'a"b.example', 'a b', '::1', `${'a'.repeat(64)}.example`],
  ...['0x7f.1', '2130706433', '010.0.0.1', '127.1:80', '127.0.0.1.'],
])('%j is refused', (text) => expect(allowedHostSchema.safeParse(text).success).toBe(false));

test('a secret takes no wildcard', () => {
  expect(secretHostSchema.safeParse('*.example.com').error?.message).toMatch(/wildcard/);
});

test.each([
  ['a.example', 'A.example.:443', true],
  ['a.example', 'a.example:80', true],
  ['a.example', 'a.example:22', false],
  ['a.example:22', 'a.example:443', false],
  ['a.example', 'b.a.example:443', false],
  ['*.a.example', 'c.b.a.example:443', true],
  ['*.a.example', 'a.example:443', false],
  ['*.a.example', 'ba.example:443', false],
  ['localhost:81', '127.0.0.1:81', false],
])('%s admits %s: %s', (entry, wanted, isAllowed) => {
  expect(isAllowedHost(expandHosts([entry]), readHostAndPort(wanted)!)).toBe(isAllowed);
});

test('what has been read is read the same again, and by a URL parser', async () => {
  const piece = fc.constantFrom(...'aZß0179x.。:[]*-_%@/\\ \t\u00ad', '::', '0x', 'xn--', '1.2.3');
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
      const entry = readAllowedHost(pieces.join(''));
      if (!entry) return;
      expect(readAllowedHost(entry)).toBe(entry);
      const wanted = readHostAndPort(entry, 80);
      if (wanted) expect(new URL(`http://${entry}`).hostname).toBe(wanted.host);
    }),
    { seed: 20, numRuns: 5000 },
  );
});
