import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { providerSchema } from '#contracts/provider';
import { EndpointMap } from '#policy/http/endpoint-map';
import { readPath } from '#policy/request-path';

const gmail = providerSchema.parse(
  JSON.parse(readFileSync(new URL('../../providers/gmail.json', import.meta.url), 'utf8')),
);
const options = { seed: 20261231, numRuns: 3000 };

function scopesOf(route, provider = gmail) {
  const [, method, path] = /^(\S+) (.*)$/s.exec(route);
  return EndpointMap.of(provider)
    .scopesOf({ method, path: readPath(path), query: new URLSearchParams() })
    .map(({ name }) => name);
}

function scopesOrRefusal(route) {
  try {
    return scopesOf(route);
  } catch (error) {
    if (error.code !== 'invalid_arguments') throw error;
    return 'refused';
  }
}

const hex = (char) => `%${char.charCodeAt(0).toString(16)}`;
const oneOf = (plain, ...odd) =>
  fc.oneof({ weight: 12, arbitrary: fc.constant(plain) }, fc.constantFrom(...odd));
const letter = (char) =>
  oneOf(
    char,
    char.toUpperCase(),
    char.toLowerCase(),
    hex(char),
    hex(char).toUpperCase(),
    hex(char).replace('%', '%25'),
    encodeURIComponent(String.fromCharCode(char.charCodeAt(0) + 0xfee0)),
  );
const joined = (parts) => fc.tuple(...parts).map((pieces) => pieces.join(''));
const separators = {
  harmless: oneOf('/', '%2F', '%2f', '%252F', '%EF%BC%8F', ';a=b/', '%20/', './', '/%2F'),
  any: oneOf(
    '/',
    '//',
    '\\',
    '%5C',
    '/./',
    '/%2e/',
    '/x/../',
    '/x/%2E%2e/',
    '/x%2F..%2F',
    '/x/..;/',
    '%09/',
    '%2F',
  ),
};

/** Every way in which some server lets the same path be written. */
const spellingsOf = (path, separator) =>
  joined([
    fc.constant('/'),
    ...[...path.slice(1)].map((char) => (char === '/' ? separator : letter(char))),
    oneOf('', '/', '.json', '.XML', ';x', '%20', '.', '%3Fa', '%23a', '%2F'),
  ]);

const guarded = [
  ['POST /gmail/v1/users/me/messages/send', 'gmail.send'],
  ['POST /upload/gmail/v1/users/me/messages/send', 'gmail.send'],
  ['POST /gmail/v1/users/me/drafts/send', 'gmail.send'],
  ['DELETE /gmail/v1/users/me/messages/17', 'gmail.delete'],
  ['DELETE /gmail/v1/users/me/threads/17', 'gmail.delete'],
  ['POST /gmail/v1/users/me/messages/batchDelete', 'gmail.delete'],
  ['POST /gmail/v1/users/me/messages/17/trash', 'gmail.delete'],
  ['POST /batch/gmail/v1', 'gmail.delete'],
];

test.each(guarded)('every spelling of %s is refused or governed by %s', async (route, scope) => {
  const [method, path] = route.split(' ');
  let judged = 0;
  await fc.assert(
    fc.property(
      fc.oneof(spellingsOf(path, separators.harmless), spellingsOf(path, separators.any)),
      (spelling) => {
        const scopes = scopesOrRefusal(`${method} ${spelling}`);
        judged += Number(scopes !== 'refused');
        return scopes === 'refused' || scopes.includes(scope);
      },
    ),
    { ...options, numRuns: 600 },
  );
  expect(judged).toBeGreaterThan(200);
});

test('a path that is accepted is sent as it was judged', async () => {
  const piece = fc.constantFrom(
    '/',
    '.',
    '..',
    '%2e',
    '%2F',
    '%',
    '%25',
    'a',
    'é',
    ' ',
    '\\',
    ';',
    '{',
    '^',
    '|',
    '"',
    '%C3',
    '\t',
    '😀',
    '\ud800',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      if (scopesOrRefusal(`GET /${pieces.join('')}`) === 'refused') return;
      const { canonical } = readPath(`/${pieces.join('')}`);
      const url = new URL(canonical, 'https://api.example');
      expect([url.host, url.pathname, readPath(canonical).canonical]).toEqual([
        'api.example',
        canonical,
        canonical,
      ]);
    }),
    options,
  );
});

test.each([
  ['GET /gmail/v1/users/me/messages', ['gmail.readonly']],
  ['HEAD /gmail/v1/users/a%40example.com/messages/17/', ['gmail.readonly']],
  ['GET /gmail/v1/users/me/Messages', ['unmapped', 'gmail.readonly']],
  ['PUT /gmail/v1/users/me/messages/17', ['unmapped']],
  ['GET /', ['unmapped']],
])('%s is governed by %j', (route, scopes) => {
  expect(scopesOf(route)).toEqual(scopes);
});

test('several variables in a segment are matched without trying every split', () => {
  const endpoints = { 'GET /t/{a}.{b}/{c}.{d}/{e}..{f}.1/x': { scope: 's' } };
  const provider = providerSchema.parse({
    id: 'x',
    name: 'X',
    hosts: ['x.example'],
    apiKey: {},
    scopes: { s: { risk: 'read' } },
    endpoints,
  });
  const many = `${'a.'.repeat(600)}a`;
  expect(scopesOf(`GET /t/${many}/${many}/${many}..b.1/x`, provider)).toEqual(['s']);
  expect(scopesOf(`GET /t/${many}/${many}/${many}..b.1/y`, provider)).toEqual(['unmapped']);
});

test('the most literal template wins, under an alias too', () => {
  const keys = ['GET /r/{a}', 'GET /r/new', 'GET /r/{a}:peek', 'GET /r/{+path}', 'GET /r/{+path}/raw'];
  const provider = providerSchema.parse({
    ...{ id: 'x', name: 'X', hosts: ['x.example'], apiKey: {}, aliases: { '/old/{id}': '/r' } },
    scopes: Object.fromEntries(keys.map((_key, index) => [`s${index}`, { risk: 'read' }])),
    endpoints: Object.fromEntries(keys.map((key, index) => [key, { scope: `s${index}` }])),
  });
  const paths = ['/r/1', '/r/new', '/r/1:peek', '/r/a/b', '/r/a/b/raw', '/old/7/new', '/r/1%3Apeek'];
  expect(paths.map((path) => scopesOf(`GET ${path}`, provider).join())).toEqual([
    's0',
    's1',
    's2',
    's3',
    's4',
    's1',
    's0,s2',
  ]);
});
