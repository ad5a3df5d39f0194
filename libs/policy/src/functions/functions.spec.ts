import * as fc from 'fast-check';
import { Condition } from '../condition.js';
import { mailDomains } from './mail-domains.js';
import { pathUnder } from './path-under.js';
import { loadSqlParser, sqlOutline } from './sql.js';
import { urlHost } from './url-host.js';

beforeAll(loadSqlParser);

const evaluate = (text, args, time) =>
  new Condition(text).evaluate({
    principal: { key: { kind: 'agent' }, groups: [] },
    call: { connection: 'db', tool: 'query', risk: 'read' },
    args,
    time: time && Date.parse(time),
  });

test.each([
  ['https://Docs.Example.com.:8443/a?b#c', 'docs.example.com'],
  ['postgres://db.internal', 'db.internal'],
  ['http://[::1]/', '[::1]'],
  ['https://evil.test/@example.com', 'evil.test'],
  ['https://evil.test#@example.com', 'evil.test'],
  ...[
    'https://example.com@evil.test',
    'https://example.com\\@evil.test',
    'https://example.com:x@evil.test',
    'https://exa\tmple.com',
    'https://example.com/\r\nHost: evil.test',
    'https://ex%61mple.com',
    'https://exаmple.com',
    'https:example.com',
    'https:///example.com',
    ' https://example.com',
    'example.com/a',
    'http://0x7f.1/',
    'http://2130706433/',
  ].map((url) => [url, undefined]),
])('the host of %j', (url, host) => {
  expect(urlHost(url)).toBe(host);
});

test.each([
  ...[
    '/srv/share',
    '/srv/share/',
    '//srv///share/./a',
    '/srv/share/a/../b',
    '/srv/share/100%.txt',
    '/srv/share/..a',
  ].map((path) => [path, true]),
  ...['/srv/shared', '/srv/share/..', '/srv/share//../../etc/passwd', '/srv', '/etc/passwd'].map((path) => [
    path,
    false,
  ]),
  ...[
    'share/a',
    '~/a',
    '/SRV/share/a',
    '/srv/share/%2e%2e/a',
    '/srv/share/%252e%252e/a',
    '/srv/share/..\\..\\etc',
    '/srv/share/．．/a',
    '/srv/share/a\0',
    '/tmp/link/../../srv/share/a',
  ].map((path) => [path, undefined]),
])('%j under /srv/share', (path, isUnder) => {
  expect(pathUnder(path, '/srv/share/')).toBe(isUnder);
});

test('a verdict on a path agrees with what the path resolves to', async () => {
  const segments = fc.array(fc.constantFrom('srv', 'share', 'x', '..', '.', ''), { maxLength: 7 });
  await fc.assert(
    fc.property(fc.constantFrom('/', '/srv/share/'), segments, (start, parts) => {
      const path = start + parts.join('/');
      const { pathname } = new URL(`file://${path.replace(/\/+/g, '/')}`);
      const isUnder = `${pathname}/`.startsWith('/srv/share/');
      expect(isUnder ? [true, undefined] : [false]).toContain(pathUnder(path, '/srv/share'));
    }),
    { seed: 18, numRuns: 2000 },
  );
});

test.each([
  ['Ann@A.example', ['a.example']],
  [
    '"Lee, Ann" <ann@a.example>; Bob <bob@b.example>, cy@a.example (Cy, at home),',
    ['a.example', 'b.example'],
  ],
  ['"ann@a.example" <ann@a.example>', ['a.example']],
  ['ann@a.example.evil.test', ['a.example.evil.test']],
  [
    ['ann@a.example', ['bob@b.example'], null],
    ['a.example', 'b.example'],
  ],
  [
    [{ emailAddress: { name: 'Ann', address: 'ann@a.example' } }, { email: 'bob@b.example' }],
    ['a.example', 'b.example'],
  ],
  [' ', []],
  ...[
    '"ann@a.example" <x@evil.test>',
    'x@evil.test <ann@a.example>',
    'ann@a.example (x@evil.test)',
    'ann@a.example x@evil.test',
    '<x@evil.test> <ann@a.example>',
    'x@evil.test@a.example',
    '"x@evil.test"@a.example',
    'x%evil.test@a.example',
    'evil.test!x@a.example',
    '<@evil.test:ann@a.example>',
    '=?utf-8?q?x=40evil.test?= <ann@a.example>',
    'x＠evil.test <ann@a.example>',
    'ann@a.example\r\nBcc: x@evil.test',
    'ann@[192.0.2.1]',
    '"open <ann@a.example>',
    'ann',
    { name: 'Ann' },
    { name: 'x@evil.test', email: 'ann@a.example' },
    { 'x@evil.test': 'ann@a.example' },
    42,
  ].map((field) => [field, undefined]),
])('the domains in %j', (field, domains) => {
  expect(mailDomains(field)).toEqual(domains);
});

test('no text hides a domain that follows an "@"', async () => {
  const piece = fc.constantFrom(...'"<>(),;: \\', 'ann@a.example', 'x@evil.test', 'Ann');
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 7 }), (pieces) => {
      const domains = mailDomains(pieces.join(''));
      if (domains && pieces.includes('x@evil.test')) expect(domains.join()).toContain('evil.test');
    }),
    { seed: 18, numRuns: 5000 },
  );
});

test.each([
  ['select 1;', ['SELECT'], []],
  [
    'SELECT \'a;b\' FROM Shop."Orders" o JOIN (SELECT * FROM users) u USING (id)',
    ['SELECT'],
    ['shop.Orders', 'users'],
  ],
  [
    'WITH r AS (SELECT * FROM orders) SELECT * FROM r UNION TABLE refunds -- all',
    ['SELECT'],
    ['orders', 'refunds'],
  ],
  ['WITH users AS (SELECT * FROM users) SELECT * FROM users', ['SELECT'], ['users']],
  ['SELECT * FROM (WITH users AS (SELECT 1) SELECT * FROM users) a, users', ['SELECT'], ['users']],
  ['WITH d AS (DELETE FROM orders RETURNING *) SELECT * FROM d', ['SELECT', 'DELETE'], ['orders']],
  ['WITH orders AS (SELECT 1) UPDATE orders SET paid = true', ['UPDATE'], ['orders']],
  ['SELECT * INTO copy FROM orders UNION SELECT 1', ['SELECT', 'SELECT INTO'], ['copy', 'orders']],
  ['SELECT * FROM orders FOR UPDATE', ['SELECT', 'SELECT FOR UPDATE'], ['orders']],
  ['SELECT 1; SELECT 2', ['SELECT', 'SELECT'], []],
  ['SELECT 1; DROP TABLE shop.orders', ['SELECT', 'DROP'], ['shop.orders']],
  ['EXPLAIN ANALYZE DELETE FROM orders', ['EXPLAIN', 'DELETE'], ['orders']],
  ["COPY (SELECT 1) TO PROGRAM 'true'", ['COPY'], []],
])('%s', (sql, kinds, tables) => {
  expect(sqlOutline(sql)).toMatchObject({ kinds, tables });
});

test.each([
  '',
  'SELEKT 1',
  'SELECT 1\0; DELETE FROM orders',
  'SELECT 1 /*! INTO OUTFILE "x" */',
  "SELECT 'a\\', '; DELETE FROM orders; -- '",
  'SELECT 1 /* /* */ ; DELETE FROM orders; -- */',
  'SELECT $a$; DELETE FROM orders; $a$',
  `SELECT ${'1+'.repeat(16_000)}1`,
  `SELECT ${'1+'.repeat(4001)}1`,
  `SELECT ${'('.repeat(1001)}1${')'.repeat(1001)}`,
  `SELECT '${'a'.repeat(40_000)}'`,
])('SQL that is in doubt is unknown, case %#', (sql) => {
  expect(sqlOutline(sql)).toBeUndefined();
  expect(sqlOutline('SELECT 1').kinds).toEqual(['SELECT']);
});

const MAIL = 'mailDomains(args.to, args.cc, args.bcc).all(d, d == "a.example")';
const OFFICE = 'now.getDayOfWeek("Europe/Berlin") in [1, 2, 3, 4, 5] && now.getHours("Europe/Berlin") >= 9';

test.each([
  [MAIL, { to: 'ann@a.example' }, true],
  [MAIL, { to: Array(500).fill('ann@a.example'), cc: null }, true],
  [MAIL, { to: 'ann@a.example', bcc: ['x@evil.test'] }, false],
  [MAIL, { to: 'ann@a.example', BCC: 'x@evil.test' }, 'unknown'],
  [MAIL, {}, 'absent'],
  ['sqlKinds(args.sql) == ["SELECT"]', { sql: 'select 1' }, true],
  ['sqlKinds(args.sql) == ["SELECT"]', { sql: ['select 1'] }, 'unknown'],
  ['sqlTables(args.sql).exists(t, t.endsWith("users"))', { sql: 'table public.users' }, true],
  ['"pg_sleep" in sqlFunctions(args.sql)', { sql: 'select * from PG_SLEEP(9)' }, true],
  ['pathUnder(args.path, "/srv")', { path: 'a' }, 'unknown'],
  ['urlHost(args.url).endsWith(".example")', { url: 'https://a.example/' }, true],
  ['call.connection == "db" && call.tool == "query" && call.risk == "read"', undefined, true],
  [OFFICE, undefined, 'unknown'],
])('%s with %j', (text, args, verdict) => {
  expect(evaluate(text, args)).toBe(verdict);
});

test.each([
  ['2030-01-07T08:00:00Z', true],
  ['2030-01-07T07:59:59Z', false],
  ['2030-07-01T07:00:00Z', true],
  ['2030-01-06T23:30:00Z', false],
  ['2030-01-05T12:00:00Z', false],
])('office hours in Berlin at %s', (time, isOpen) => {
  expect(evaluate(OFFICE, undefined, time)).toBe(isOpen);
});

test.each([
  ['pathUnder(args.path, "srv")', /must start with/],
  ['now.getHours("Europe/Bonn") > 1', /always fails/],
  ['now > 5', /no overload/],
  ['call.label == "a"', /call has connection, tool, risk, labels, but no "label"/],
  ['sqlKinds(args.sql) == "SELECT"', /cannot be compared/],
])('%s is refused when saved', (text, reason) => {
  expect(() => new Condition(text)).toThrow(reason);
});
