import { randomBytes } from 'node:crypto';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { overrideScanner, refuseOverride } from './method-override.js';

const [JSON_TYPE, FORM, MULTIPART] = [
  'application/json',
  'application/x-www-form-urlencoded',
  'multipart/form-data; boundary=x',
];
const part = (header, content = 'DELETE') => `--x\r\n${header}\r\n\r\n${content}\r\n`;
const field = (name, content) => part(`Content-Disposition: form-data; ${name}`, content);
const parts = (...some) => `${field('name="first"', 'a')}${some.join('')}--x--\r\n`;

const requestOf = (type, body, { target = '/', method = 'POST', ...headers } = {}) => ({
  method,
  url: new URL(target, 'https://api.example'),
  headers: { ...(type && { 'content-type': type }), ...headers },
  upload: { whole: body === undefined ? undefined : Buffer.from(body) },
});
function isRefused(check) {
  try {
    check();
    return false;
  } catch (error) {
    if (!/method override/.test(error.message)) throw error;
    return true;
  }
}
const isRefusedWhole = (...request) => isRefused(() => refuseOverride(requestOf(...request), 100_000));
const isRefusedInPieces = (type, body, size) =>
  isRefused(() => {
    const [scan, bytes] = [overrideScanner(requestOf(type)), Buffer.from(body)];
    for (let at = 0; at < bytes.length; at += size) scan(bytes.subarray(at, at + size));
  });

const names = [
  '_method',
  '_METHOD',
  '.method',
  '+method',
  '%20%20_method',
  '_method[]',
  '_method%5B0%5D',
  '[method',
  '[_method]',
  '_method%00x',
  '%5f%6Dethod',
  '%2Emethod',
  '$httpMethod',
  'X-HTTP-Method-Override',
  `${'+'.repeat(2000)}_method`,
];
const overrides = [
  ...names.flatMap((name) => [
    [FORM, `a=b&${name}=DELETE`],
    [MULTIPART, parts(field(`name="${name}"`))],
  ]),
  ...['_method', '.method', '_method[]', '\\u005fmeth\\u006Fd', '_Method', '_method\\u0000'].flatMap(
    (name) => [
      [JSON_TYPE, `{"a":"\\"","a":{"b":[1.5e3,null]},"${name}":"DELETE"}`],
      ['text/plain', `\ufeff {"${name}":"DELETE"}`],
    ],
  ),
  [undefined, 'a=b;_method=DELETE'],
  ['text/plain', '_method=DELETE'],
  ['application/xml', '<a><_METHOD>DELETE</_METHOD></a>'],
  ['text/x; y=/json', '/**/{"_method":"DELETE"}'],
  [JSON_TYPE, `{a:'"', _method: "DELETE"}`],
  [JSON_TYPE, '{"a":1 /* { */, "_method"/**/:"DELETE"}'],
  [JSON_TYPE, Buffer.from('\ufeff{"∂":"\u2222","_method":"DELETE"}', 'utf16le')],
  ...[
    'name=_method',
    "name='_method'",
    'name = "_\\method"',
    `${' '.repeat(2000)}name="_method"`,
    '\r\n name="_method"',
    'name="_met\r\nhod"',
    "name*=UTF-8''%5Fmethod",
    'name*0="_me"; name*1="thod"',
    'name="=?utf-8?B?X21ldGhvZA==?="',
  ].map((name) => [MULTIPART, parts(field(name))]),
  [MULTIPART, parts(part('Content-ID: _method'))],
  [MULTIPART, parts(part('\r\nContent-Disposition: form-data; name="_method"'))],
  ['multipart/form-data; boundary=y; boundary=x', parts(field('name="_method"'))],
  ['multipart/form-data', '_method=DELETE'],
];
const harmless = [
  [FORM, 'method=a&payment_method=b&card[_method]=c&_methods=d&text=a%26_method%3DDELETE'],
  [JSON_TYPE, '{"method":"a","b":"_method","c":{"_method":1},"d":["_method"],"e":"\\",\\"_method\\":1"}'],
  [JSON_TYPE, '{"a":1,"a":2,"url":"https://a.example/?a&_method=PUT"}'],
  [JSON_TYPE, '[{"_method":1}]'],
  [
    MULTIPART,
    parts(field('name="method"'), field('name=f; filename="_method"', '; name="_method" &_method=x')),
  ],
  [MULTIPART, parts(field("name=a; filename*=utf-8''a"), field('name="_method_name"'))],
  ['text/html', '<input name="_method"> <a href="?a&_method=PUT">'],
  ['application/rtf', '{\\rtf1 One method, method two; method = three}'],
];

test.each([...overrides.map((each) => [...each, true]), ...harmless.map((each) => [...each, false])])(
  'body %# of %s is judged alike, whole and wherever it is cut',
  (type, body, expected) => {
    expect(isRefusedWhole(type, body)).toBe(expected);
    for (const size of [1, 2, 3, 7, 50]) expect(isRefusedInPieces(type, body, size)).toBe(expected);
  },
);

test('an override is found in the URL and the headers', () => {
  for (const name of names) expect(isRefusedWhole(undefined, '', { target: `/a?b&${name}=PUT` })).toBe(true);
  expect(isRefusedWhole(undefined, '', { target: '/a;_method=PUT' })).toBe(true);
  expect(isRefusedWhole(undefined, '', { 'x.http.method.override': 'PUT' })).toBe(true);
  expect(isRefusedWhole(undefined, '', { target: '/_method?method=a', 'x-payment-method': 'b' })).toBe(false);
});

test('a compressed body is searched, and refused if it has fields and cannot be', () => {
  const gzip = { 'content-encoding': 'gzip' };
  expect([
    isRefusedWhole(JSON_TYPE, gzipSync('{"_method":"PUT"}'), gzip),
    isRefusedWhole(FORM, brotliCompressSync('_method=PUT'), { 'content-encoding': 'br' }),
    isRefusedWhole(JSON_TYPE, gzipSync(`"${'a'.repeat(200_000)}"`), gzip),
    isRefusedWhole(JSON_TYPE, undefined, gzip),
    isRefusedWhole(JSON_TYPE, '{}', { 'content-encoding': 'compress' }),
    isRefusedWhole(`${JSON_TYPE}; charset=utf-7`, '{"+AF8-method":"PUT"}'),
  ]).not.toContain(false);
  expect([
    isRefusedWhole(JSON_TYPE, gzipSync('{"a":1}'), gzip),
    isRefusedWhole('application/x-tar', undefined, gzip),
    isRefusedWhole(`${FORM}; charset=ISO-8859-1`, 'a=b'),
  ]).not.toContain(true);
});

test('JSON is refused exactly if its outermost object has the name', async () => {
  const text = fc.constantFrom('_method', 'a', '"', '\\', '{', '":', '\\"_method":');
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(text, tie('value'), { maxKeys: 3 }),
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.constantFrom(true, null, -1e-9),
      tie('object'),
      fc.array(tie('value'), { maxLength: 3 }),
    ),
  }));
  await fc.assert(
    fc.property(
      object,
      fc.integer({ min: 1, max: 20 }),
      (body, size) => isRefusedInPieces(JSON_TYPE, JSON.stringify(body), size) === '_method' in body,
    ),
    { seed: 13, numRuns: 1000 },
  );
});

test('a large file passes, and an override behind it does not', () => {
  const file = field('name=f; filename=f', randomBytes(4_000_000).toString('latin1'));
  const isStopped = (...more) =>
    isRefusedInPieces(MULTIPART, Buffer.from(parts(file, ...more), 'latin1'), 100_000);
  expect([isStopped(), isStopped(field('name=".method"'))]).toEqual([false, true]);
});
