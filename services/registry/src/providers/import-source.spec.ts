import { storedUrl } from './import-source.js';

test.each([
  'https://api.example.com/openapi.json',
  'http://localhost:8080/v3/api-docs?group=public',
  'https://raw.example.com/acme/rest-api-description/main/descriptions/api.acme.com.2022-11-28.yaml',
])('%s is kept whole', (url) => expect(storedUrl(url)).toBe(url));

test.each([
  ['/openapi.json?token=abc', '/openapi.json?***'],
  ['/openapi.json?t=0123456789abcdef', '/openapi.json?***'],
  ['/s/4f9a8b7c6d5e4f3a2b1c/openapi.json#x', '/s/***/openapi.json'],
  ['/s/123e4567-e89b-12d3-a456-426614174000/api', '/s/***/api'],
  ['/s/aB3-dE6_gH9-jK2_mN5-pQ8/api', '/s/***/api'],
])('%s loses what may be a secret', (given, stored) =>
  expect(storedUrl(`https://a.example${given}`)).toBe(`https://a.example${stored}`),
);
