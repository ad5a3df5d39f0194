import { duplexPair } from 'node:stream';
import { readSettings } from '#infrastructure/settings';
import { Egress } from '#upstream/egress/egress';
import { fetchDocument } from './document-fetcher.js';

const ADDRESSES = { 'docs.example': '93.184.216.34', 'inner.example': '10.1.2.3' };

/** Nothing here opens a socket: the dialler gives a stream in memory that has this answer. */
async function attempt(url, head, body = '') {
  const settings = readSettings({
    TOOLGATE_NATS_URL: 'nats://user:secret@nats.internal',
    VAULT_ADDR: 'http://vault.internal:8200',
    TOOLGATE_VAULT_ROLE_ID: 'r',
    TOOLGATE_VAULT_SECRET_ID: 's',
  });
  const dialled = [];
  const egress = new Egress(
    settings,
    async (hostname) => [ADDRESSES[hostname] ?? '10.0.0.4'],
    async ({ hostname }) => {
      dialled.push(hostname);
      const [ours, theirs] = duplexPair();
      theirs.once('data', () =>
        theirs.write(`HTTP/1.1 ${head}\r\ncontent-length: ${body.length}\r\n\r\n${body}`),
      );
      return Object.assign(ours, { ref() {}, unref() {} });
    },
  );
  const outcome = await fetchDocument(egress, url, 10).then(
    ({ body }) => String(body),
    ({ code }) => code,
  );
  await egress.onApplicationShutdown();
  return [outcome, ...dialled];
}

const PUBLIC = ADDRESSES['docs.example'];

test.each([
  ['a document is read', 'docs', '200 OK', '{}', ['{}', PUBLIC]],
  ['a private address is refused', 'inner', '200 OK', '{}', ['egress_refused']],
  [
    'so is a redirect to one',
    'docs',
    '302 Found\r\nlocation: https://inner.example/',
    '',
    ['egress_refused', PUBLIC],
  ],
  [
    'HTTPS is not left',
    'docs',
    '302 Found\r\nlocation: http://docs.example/',
    '',
    ['upstream_failed', PUBLIC],
  ],
  ['a large one is refused', 'docs', '200 OK', 'x'.repeat(11), ['upstream_too_large', PUBLIC]],
])('%s', async (_, name, head, body, expected) =>
  expect(await attempt(`https://${name}.example/openapi.json`, head, body)).toEqual(expected),
);
