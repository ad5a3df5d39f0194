import { isListedHost, readHostPattern } from './host-patterns.js';

test.each([
  ['MCP.Example.com.', 'mcp.example.com'],
  ['*.Example.com:0443', '*.example.com:443'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ['[0:0::1]:80', '[::1]:80'],
  ['*', '*'],
])('%s is stored as %s', (written, stored) => {
  expect(readHostPattern(written)).toBe(stored);
});

test.each([
  ...['', '.', '*.', '*example.com', 'a.*.com', '.example.com', 'a..com', '*.1.1', '*:443', 'a b'],
  ...['https://example.com', 'example.com/mcp', 'me@example.com', 'example.com:0', 'example.com:70000'],
])('"%s" is no pattern', (written) => {
  expect(readHostPattern(written)).toBeUndefined();
});

test.each([
  ['example.com', 'https://EXAMPLE.com.:8443/mcp', true],
  ['example.com', 'https://a.example.com', false],
  ['example.com', 'https://example.com.other.example', false],
  ['example.com', 'https://example.com@other.example', false],
  ['example.com', 'https://other.example/example.com', false],
  ['example.com:443', 'https://example.com', true],
  ['example.com:443', 'http://example.com', false],
  ['example.com:443', 'https://example.com:8443', false],
  ['*.example.com', 'https://a.b.example.com.', true],
  ['*.example.com', 'https://example.com', false],
  ['*.example.com', 'https://badexample.com', false],
  ['*.example.com:8443', 'https://a.example.com:8443', true],
  ['[::1]', 'http://[0::1]:3000', true],
  ['*', 'https://other.example', true],
])('%s and %s: %s', (pattern, url, isListed) => {
  expect(isListedHost([pattern], new URL(url))).toBe(isListed);
});
