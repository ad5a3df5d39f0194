import * as fc from 'fast-check';
import { JsonText, textOfJson } from '#contracts/json-text';
import { FormContent } from './content/form.js';
import { inspectBody, inspectHeaders } from './http.js';
import { Inspector } from './inspector.js';
import { inspectMessage, inspectValue } from './messages.js';
import { localSearch } from './search.js';
import { mergeFindings, Tally } from './tally.js';

const BADGE = 'BDG-4711';
const MARKER = '[redacted:badge]';
const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const badges = { name: 'badge', pattern: 'BDG-\\d{4}' };
const base64 = (text) => Buffer.from(text).toString('base64');

async function inspectorOf(...inspections) {
  const tally = new Tally();
  const all = (inspections.length > 0 ? inspections : [{}]).map((each, id) => ({
    ...{ id: String(id), on: 'results', detect: [badges], action: 'redact', binary: 'withhold' },
    ...each,
  }));
  const found = () => tally.findings.map(({ detector, place, action }) => `${action} ${detector} ${place}`);
  return { inspector: new Inspector(await localSearch(all), tally), tally, found };
}

async function inspect(value, ...inspections) {
  const { inspector, tally, found } = await inspectorOf(...inspections);
  const passed = JSON.parse(textOfJson(await inspectValue(inspector, value, '', {})));
  return { passed, found: found(), findings: tally.findings };
}

test('any JSON comes out with each match replaced, and with nothing else changed', async () => {
  const text = fc
    .array(
      fc.oneof(
        fc.constant(BADGE),
        fc.string({ unit: 'binary', maxLength: 6 }),
        fc.constantFrom('"', '\n', ':'),
      ),
    )
    .map((parts) => parts.join(' '));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      ...[text, fc.integer(), fc.constantFrom(null, true), fc.array(tie('value'))],
      fc.dictionary(fc.constantFrom('a', 'data', 'blob', 'name', '', 'b c'), tie('value')),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(value, async (given) => {
      const { passed, findings } = await inspect(given);
      const json = JSON.stringify(given);
      expect(JSON.stringify(passed)).toBe(json.replaceAll(BADGE, MARKER));
      expect(findings.reduce((sum, { count }) => sum + count, 0)).toBe(json.split(BADGE).length - 1);
    }),
    { seed: 19, numRuns: 300 },
  );
});

test('a long string is read whole, wherever its slices end', async () => {
  const unit = `é"\u0001😀\\ ${BADGE} `;
  for (let shift = 0; shift < 26; shift += 5) {
    const text = 'x'.repeat(shift) + unit.repeat(12_000);
    const { passed } = await inspect({ text: new JsonText(Buffer.from(JSON.stringify(text))) });
    expect(passed.text === text.replaceAll(BADGE, MARKER)).toBe(true);
  }
});

test('names are inspected, stay distinct, and never show in a place', async () => {
  const { passed, found } = await inspect({
    rows: { [BADGE]: { id: BADGE }, 'BDG-0815': 2 },
    'ann@x.example': BADGE,
  });
  expect(passed).toEqual({
    rows: { [MARKER]: { id: MARKER }, [`${MARKER} (2)`]: 2 },
    'ann@x.example': MARKER,
  });
  expect(found).toEqual(['redact badge rows.*', 'redact badge rows.*.id', 'redact badge *']);
  const plain = await inspect(
    { nightingale: { id: 'nightingale' } },
    { detect: [{ name: 'p', pattern: 'nightingale' }] },
  );
  expect(plain.found).toEqual(['redact p *', 'redact p *.id']);
});

test('a long number, JSON inside a string and text in base64 are looked into', async () => {
  const given = {
    card: 4111_1111_1111_1111,
    inner: '{"badge":"\\u0042DG-4711"}',
    mail: Buffer.from(`Subject: ???>>>\n\nMy badge is ${BADGE}.`).toString('base64url'),
  };
  const { passed } = await inspect(given, { detect: [badges, 'card'] });
  expect(passed.card).toBe('[redacted:card]');
  expect(JSON.parse(passed.inner)).toEqual({ badge: MARKER });
  expect(passed.mail).toBe(Buffer.from(`Subject: ???>>>\n\nMy badge is ${MARKER}.`).toString('base64url'));
});

test('a second pass finds nothing, and a made-up marker hides nothing', async () => {
  const words = { detect: [{ name: 'word', pattern: '[a-z]{6,}' }] };
  const { passed } = await inspect({ a: 'the payroll' }, words);
  expect(await inspect(passed, words)).toMatchObject({ passed: { a: 'the [redacted:word]' }, found: [] });
  expect((await inspect({ a: `[redacted:${BADGE}]` })).passed.a).not.toContain(BADGE);
});

test("a pattern that hits everything leaves a message's shape and its tokens", async () => {
  const { inspector } = await inspectorOf({ detect: [{ name: 'all', pattern: '\\w+' }] });
  const tokens = { requestState: 'state', _meta: { progressToken: 'token' } };
  const message = { content: [{ type: 'text', text: 'hello' }], total: 1234567, ...tokens };
  expect(await inspectMessage(inspector, message, '', {})).toEqual({
    ...message,
    content: [{ type: 'text', text: '[redacted:all]' }],
  });
});

test('each inspection has its own action, and many findings make few entries', async () => {
  const rows = Array(100).fill(BADGE);
  const { passed, findings } = await inspect({ rows }, { action: 'flag' }, { action: 'block' });
  expect(passed).toEqual({ rows });
  const merged = mergeFindings(findings, findings);
  expect(merged).toHaveLength(18);
  expect(merged.slice(0, 9)).toContainEqual(
    expect.objectContaining({ action: 'block', place: 'other places', count: 92 }),
  );
});

describe('binary content', () => {
  const content = [
    { data: base64(PNG), mimeType: 'image/png', type: 'image' },
    { type: 'resource', resource: { blob: base64(PNG), uri: 'file:///a' } },
    { type: 'resource', resource: { uri: 'file:///b', blob: base64(BADGE) } },
  ];
  const ofText = { type: 'resource', resource: { uri: 'file:///b', blob: base64(MARKER) } };

  test('gives way to a note, and a blob of text is redacted', async () => {
    const { passed, found } = await inspect({ content });
    const text = expect.stringContaining('withheld');
    expect(passed.content).toEqual([
      { type: 'text', text, mimeType: 'image/png' },
      { type: 'resource', resource: { text, uri: 'file:///a' } },
      ofText,
    ]);
    expect(found).toContain('redact unreadable content[0].data');
  });

  test('passes if every inspection that would withhold it says so', async () => {
    expect((await inspect({ content }, { binary: 'pass' }, { action: 'flag' })).passed.content).toEqual([
      ...content.slice(0, 2),
      ofText,
    ]);
    expect((await inspect({ content }, { binary: 'pass' }, {})).passed.content[0].type).toBe('text');
  });
});

describe('over HTTP', () => {
  async function body(bytes, type, { isWhole = true, headers, ...inspection } = {}) {
    const { inspector, found } = await inspectorOf(inspection);
    const passed = await inspectBody(
      inspector,
      { bytes: Buffer.from(bytes), isWhole },
      { 'content-type': type, ...headers },
    );
    return passed?.toString() ?? found().join();
  }

  test('JSON, forms and text keep their format, whatever type is claimed for JSON', async () => {
    expect(await body('\uFEFF { "a": "\\u0042DG-4711", "n": 1.10 }', 'text/plain')).toBe(
      `{"a":"${MARKER}","n":1.10}`,
    );
    expect(await body('a=%42DG-4711+x&b=%2f&c', 'application/x-www-form-urlencoded')).toBe(
      'a=%5Bredacted%3Abadge%5D%20x&b=%2f&c',
    );
    expect(await body(`{"a": ${BADGE}`, 'application/json')).toBe(`{"a": ${MARKER}`);
    expect(await body('{ "a": 1 }', 'application/json')).toBe('');
  });

  test('a long field of a form is decoded whole', async () => {
    for (let shift = 0; shift < 12; shift++) {
      const { inspector } = await inspectorOf();
      const value = `${'x'.repeat(shift)}${'😀'.repeat(12_000)} ${BADGE}`;
      const passed = await inspector.read(
        new FormContent(Buffer.from(new URLSearchParams({ value }).toString()), { step: '' }),
      );
      expect(new URLSearchParams(passed.toString()).get('value') === value.replace(BADGE, MARKER)).toBe(true);
    }
  });

  test('what cannot be read is blocked, and only true binary content can be let pass', async () => {
    const blocked = 'block unreadable body';
    const pass = { binary: 'pass' };
    expect(await body(PNG, 'image/png')).toBe(blocked);
    expect(await body(PNG, 'image/png', { action: 'flag' })).toBe('flag unreadable body');
    expect(await body(PNG, 'image/png', pass)).toBe('');
    expect(await body(PNG, 'image/png', { ...pass, isWhole: false })).toBe('');
    expect(await body(BADGE, 'image/png', { ...pass, isWhole: false })).toBe(blocked);
    expect(await body(Buffer.from(BADGE, 'utf16le'), 'text/plain', pass)).toBe(blocked);
    expect(await body('+AEI-DG-4711', 'text/plain; charset=UTF-7', pass)).toBe(blocked);
    expect(await body(PNG, 'application/zip', { ...pass, headers: { 'content-encoding': 'gzip' } })).toBe(
      blocked,
    );
  });

  test('a header is redacted, or dropped if its name is the finding', async () => {
    const { inspector } = await inspectorOf();
    const headers = { link: [BADGE], [BADGE]: '1', 'content-length': '5' };
    expect(await inspectHeaders(inspector, headers)).toEqual({ link: [MARKER], 'content-length': '5' });
  });
});
