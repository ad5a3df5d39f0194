import { classifyInboundRequest } from '@modelcontextprotocol/server';
import * as fc from 'fast-check';
import { metaKeys } from '#contracts/mcp/protocol';
import { isPlainLegacyRequest } from './plain-request.js';

const junk = fc.constantFrom(undefined, null, true, 1.5, 2 ** 53, '', 'x', [], {});
const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 5 }, { arbitrary: junk, weight: 1 });
const token = mostly(fc.oneof(fc.string(), fc.integer()));
const some = (names, values) => fc.dictionary(fc.constantFrom(...names), values, { maxKeys: 1 });
const withSome = (fields, more) =>
  fc.tuple(fc.record(fields), more).map(([own, added]) => ({ ...own, ...added }));

const meta = withSome(
  { progressToken: token },
  some(
    [...Object.values(metaKeys), 'io.modelcontextprotocol/related-task', 'own/key'],
    mostly(fc.constant('2026-07-28')),
  ),
);
const request = withSome(
  {
    jsonrpc: mostly(fc.constant('2.0')),
    id: token,
    method: mostly(fc.constantFrom('initialize', 'tools/call')),
    params: mostly(withSome({ _meta: mostly(meta) }, some(['name', 'task'], junk))),
  },
  some(['result', 'error', 'other'], junk),
);
const revision = fc.constantFrom(undefined, '2025-03-26', '2025-11-25', '2026-07-28', 'x');

test('what is taken for a plain legacy request is one to the SDK', async () => {
  let plain = 0;
  await fc.assert(
    fc.property(mostly(request), revision, (given, protocolVersionHeader) => {
      const body = JSON.parse(JSON.stringify(given ?? null));
      if (!isPlainLegacyRequest(body, protocolVersionHeader)) return;
      plain++;
      expect(classifyInboundRequest({ httpMethod: 'POST', protocolVersionHeader, body }).kind).toBe('legacy');
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(plain).toBeGreaterThan(200);
});
