import { UriTemplate } from '@modelcontextprotocol/server';
import * as fc from 'fast-check';
import { allowsTemplate, isExpansion } from './uri-template.js';

test.each([
  [
    'users://{id}/profile',
    ['users://1/profile', 'USERS://a%2fb%40c/%70rofile', 'users://1,2/profile'],
    [
      'users://1/keys/x/profile',
      'users://1/secrets#/profile',
      'users://1?/profile',
      'users://1/profile?a',
      'users://1/profile#a',
      'users://1/keys/../profile',
      'users://../profile',
      'users://%2E%2e/profile',
      'users://..%252Fa/profile',
      'users://1%00/profile',
      'users://a@b/profile',
      'users://1\\a/profile',
      'users://%%32%65/profile',
      'users://{id}/profile',
    ],
  ],
  [
    'file:///docs/{+path}.md',
    ['file:///docs/a/b..c.md'],
    ['file:///docs/../a.md', 'file:///docs/a/..;/..;/b.md', 'file:///docs/key#.md', 'file:///docs/key?.md'],
  ],
  ['a://b{/c,d}{.e}', ['a://b', 'a://b/1', 'a://b/1/2.json'], ['a://b/1/2/3', 'a://bc']],
  ['a://b{/c*}', ['a://b/1/2/3'], ['a://b/1?2']],
  [
    'a://b{?c,d}',
    ['a://b', 'a://b?d=', 'a://b?c=1&d=2'],
    ['a://b?e=1', 'a://b?c=1&c=2', 'a://b?c=1#d', 'a://b/c'],
  ],
  ['a://b?c=1{&d*}', ['a://b?c=1&d=1&e=2'], ['a://b?c=12']],
  ['a://b{;c,d}{#e}', ['a://b;c;d=1#f/g'], ['a://b;e=1']],
  ['a://{b:2}/c', ['a://12/c', 'a://%C3%A9%F0%9F%98%80/c'], ['a://123/c']],
  ['a://b/é c/{d}', ['a://b/é c/1', 'a://b/%C3%A9%20c/1'], ['a://b/é c/é']],
  ['a://b#c', ['a://b#c'], ['a://b', 'a://b#d']],
])('%s', (template, expansions, others) => {
  expect([...expansions, ...others].filter((uri) => isExpansion(uri, template))).toEqual(expansions);
});

test('what the MCP SDK expands a template to is one of its expansions', async () => {
  const value = fc.string({
    unit: fc.constantFrom('a', '1', '/', '?', '#', '&', '=', ',', ' ', 'é', '-'),
    minLength: 1,
  });
  const templates = fc.constantFrom(
    'a://{b}/c/{d}',
    'a://x{/b}{/d}',
    'a://x/{b}-{d}',
    'a://x{?b,d}',
    'a://x/y{.b}',
  );
  await fc.assert(
    fc.property(templates, fc.record({ b: value, d: value }), (template, values) =>
      isExpansion(new UriTemplate(template).expand(values), template),
    ),
    { seed: 13, numRuns: 500 },
  );
});

test('many variables do not multiply the work', () => {
  expect(isExpansion(`a://${'-'.repeat(20_000)}/`, `a://${'{b}-'.repeat(10)}{c:9999}`)).toBe(false);
});

test("a server's template is covered if its ordinary URIs are", () => {
  const offered = ['u://{name}/profile', 'u://{id}/profile{?fields}', 'u://{id}/keys/{key}/profile'];
  expect(offered.map((template) => allowsTemplate(template, 'u://{id}/profile'))).toEqual([
    true,
    true,
    false,
  ]);
});
