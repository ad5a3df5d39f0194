import * as fc from 'fast-check';
import { maskUrl } from './credentials.js';
import { decodeHeaderValue, encodeHeaderValue } from './mcp/headers.js';
import { exposedName, labelOfExposedName, labelSchema } from './names.js';

const runs = { seed: 2, numRuns: 1000 };
const label = fc.stringMatching(/^[ab1_-]{1,32}$/).filter((text) => labelSchema.safeParse(text).success);
const tool = fc.oneof(
  fc.stringMatching(/^[a_./ -]{1,6}$/),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 90, size: 'max' }),
);

test('an exposed name is valid, and leads back to its label', async () => {
  await fc.assert(
    fc.property(label, tool, (owner, name) => {
      expect(exposedName(owner, name)).toMatch(/^[A-Za-z0-9_-]{1,64}$/);
      expect(labelOfExposedName(exposedName(owner, name))).toBe(owner);
    }),
    runs,
  );
});

test('different tools get different names', async () => {
  await fc.assert(
    fc.property(
      label,
      fc.uniqueArray(tool),
      (owner, names) => new Set(names.map((name) => exposedName(owner, name))).size === names.length,
    ),
    runs,
  );
});

test('names are stable from release to release', () => {
  expect(exposedName('git', 'repo.create')).toBe('git__repo_create_e9367bdd');
});

test('any text survives as a header value', async () => {
  await fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('=?base64?x?=', ' a', 'a\r\n')),
      (text) => {
        expect(encodeHeaderValue(text)).toMatch(/^([!-~]([\t -~]*[!-~])?)?$/);
        expect(decodeHeaderValue(encodeHeaderValue(text))).toBe(text);
      },
    ),
    runs,
  );
});

test.each([
  ['https://mcp.example.com/v1/mcp', 'https://mcp.example.com/v1/mcp'],
  ['https://mcp.example.com/api/mcp/s/ZjQ0YTk3Mw==/mcp', 'https://mcp.example.com/api/mcp/s/***/mcp'],
  [
    'https://mcp.example.com/a1b2c3/onlylowercaseletters/sse?key=1#x',
    'https://mcp.example.com/***/***/sse?***',
  ],
])('%s is shown as %s', (url, shown) => {
  expect(maskUrl(new URL(url))).toBe(shown);
});
