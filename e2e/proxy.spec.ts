import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { watchPlaces } from '#testing/inspection';
import { ProviderMock, ProxyClient } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const MESSAGES = '/gmail/v1/users/me/messages';
const IMPORT = `POST /upload${MESSAGES}/import`;
let workspace, api, gmail;

beforeEach(async () => {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
  gmail = await api.addAccount(workspace, 'gmail');
});

test('the real token goes in; keys, cookies and hop-by-hop headers go neither way', async () => {
  api.handler = (_seen, response) =>
    response
      .writeHead(429, {
        'retry-after': '7',
        'x-ratelimit-remaining': '0',
        'set-cookie': 'session=1',
        'toolgate-error': 'blocked',
        connection: 'x-private',
        'x-private': '1',
      })
      .end('slow down');
  const answer = await gmail.send(`GET ${MESSAGES}?q=from%3Aa+b&labelIds=x&labelIds=y`, undefined, {
    cookie: 'console=1',
    connection: 'x-hop',
    'x-hop': '1',
    'x-forwarded-for': '10.0.0.1',
    'x-original-url': '/elsewhere',
    'proxy-authorization': 'Basic eDp5',
    'if-none-match': '"7"',
  });
  expect(api.requests).toEqual([`GET ${MESSAGES}?q=from%3Aa+b&labelIds=x&labelIds=y`]);
  expect(api.seen[0].headers).toEqual({
    host: api.host,
    connection: 'keep-alive',
    authorization: `Bearer ${api.token}`,
    'accept-encoding': 'identity',
    'if-none-match': '"7"',
    'user-agent': expect.stringMatching(/^toolgate/i),
  });
  expect(answer).toMatchObject({
    status: 429,
    text: 'slow down',
    headers: { 'retry-after': '7', 'x-ratelimit-remaining': '0' },
  });
  expect(Object.keys(answer.headers).filter((name) => /cookie|private|toolgate/.test(name))).toEqual([]);
});

test.each([
  ['token KEY', (key) => ({ authorization: `token ${key}` })],
  ['Basic', (key) => ({ authorization: `Basic ${btoa(`${key}:`)}` })],
  ["a vendor's own header", (key) => ({ authorization: '', 'x-api-key': key })],
])('the key is taken from %s, and stays behind', async (_name, headersOf) => {
  expect((await gmail.send(`GET ${MESSAGES}`, undefined, headersOf(gmail.key))).status).toBe(200);
  expect(JSON.stringify(api.seen)).not.toContain(gmail.key);
});

test("Toolgate's refusals are marked problem documents, and nothing is sent", async () => {
  await workspace.addServer('mcp', api.origin).catch(() => undefined);
  const stranger = new ProxyClient(gmail.baseUrl, (await workspace.addAgent(['mcp'])).key);
  const at = (path, client = gmail) =>
    new ProxyClient(`${workspace.stack.edgeUrl}/proxy/${path}`, client.key);
  const form = { 'content-type': 'application/x-www-form-urlencoded' };
  const answers = await Promise.all([
    new ProxyClient(gmail.baseUrl, 'tg_agent_wrong').send(`GET ${MESSAGES}`),
    stranger.send(`GET ${MESSAGES}`),
    at(`mcp/${api.host}`, stranger).send('GET /'),
    at('gmail/localhost:1').send(`GET ${MESSAGES}`),
    at(`gmail/${api.host}@localhost`).send(`GET ${MESSAGES}`),
    at('gmail').send('GET '),
    gmail.send(`GET ${MESSAGES}/%zz`),
    gmail.send(`GET ${MESSAGES}?access_token=${gmail.key}`),
    gmail.send(`POST ${MESSAGES}/1/modify`, `token=${gmail.key}`, form),
    gmail.send(`TRACE ${MESSAGES}`),
  ]);
  expect(answers.map(({ status, headers }) => `${status} ${headers['toolgate-error']}`)).toEqual([
    '401 unauthenticated',
    '404 unknown_name',
    '404 unknown_name',
    '403 host_not_allowed',
    '403 host_not_allowed',
    '404 not_found',
    '400 invalid_request',
    '400 invalid_arguments',
    '400 invalid_arguments',
    '400 invalid_arguments',
  ]);
  for (const { headers, problem } of answers) {
    expect(headers['content-type']).toMatch(/^application\/problem\+json/);
    expect(problem).toMatchObject({ type: `urn:toolgate:error:${headers['toolgate-error']}`, ran: 'no' });
    expect(problem.message).toMatch(/^Toolgate(?!: Toolgate)/);
  }
  expect(api.requests).toEqual([]);
});

test('the audit record has the agent, account, method, path, scope and decision, and no query', async () => {
  await gmail.send(`GET ${MESSAGES}/%61bc?q=private-words`);
  const [record] = await until(
    async () =>
      (await workspace.audit()).filter(({ outcome }) => outcome === 'success')[0] && workspace.audit(),
  );
  expect(record).toMatchObject({
    ...{ agent: gmail.agent, connection: 'gmail', method: 'GET', host: api.host, path: `${MESSAGES}/abc` },
    ...{ scope: 'gmail.readonly', decision: 'allow', status: 200 },
  });
  expect(JSON.stringify(record)).not.toContain('private-words');
  expect(api.requests).toEqual([`GET ${MESSAGES}/abc?q=private-words`]);
});

test.each([
  ['gzip', gzipSync],
  ['br', brotliCompressSync],
])(
  'a chunked %s answer has the same content, and headers that match its bytes',
  async (encoding, compress) => {
    const content = randomBytes(300_000).toString('hex');
    api.handler = (_seen, response) => {
      const packed = compress(content);
      response.writeHead(200, { 'content-encoding': encoding, 'content-type': 'text/plain' });
      for (let at = 0; at < packed.length; at += 50_000) response.write(packed.subarray(at, at + 50_000));
      response.end();
    };
    const { text, headers } = await gmail.send(`GET ${MESSAGES}/1`, undefined, {
      'accept-encoding': 'gzip, br',
    });
    expect([text === content, headers['content-encoding'], headers['content-length']]).toEqual([
      true,
      undefined,
      undefined,
    ]);
  },
);

test.each([
  ['binary', 'application/octet-stream', 700_001, {}],
  ['chunked binary', 'application/octet-stream', 700_001, { 'transfer-encoding': 'chunked' }],
  ['small multipart', 'multipart/related; boundary=x', 999, {}],
  ['multipart that is too large to hold', 'multipart/form-data; boundary=x', 9_000_000, {}],
  ['mislabelled', 'application/json', 5000, {}],
  ['oddly typed', 'not a type', 10, {}],
])('a %s upload arrives as it was sent, and so does its echo', async (_name, type, size, more) => {
  const content = randomBytes(size);
  api.handler = ({ body }, response) => response.writeHead(201, { 'content-length': body.length }).end(body);
  const { status, bytes, headers } = await gmail.send(IMPORT, content, { 'content-type': type, ...more });
  expect([status, bytes.equals(content), headers['content-length']]).toEqual([201, true, String(size)]);
  expect(api.seen[0].headers['content-type']).toBe(type);
  expect(api.seen[0].headers['content-length'] ?? String(size)).toBe(String(size));
});

test('both bodies flow while they are still being written', async () => {
  api.streaming = (request, response) => request.pipe(response);
  const { request, response } = gmail.open(IMPORT, { 'content-type': 'message/rfc822' });
  request.write('first');
  const answer = await response;
  expect(String(await once(answer, 'data'))).toBe('first');
  request.end('second');
  expect(String(await once(answer, 'data'))).toBe('second');
});

test('a client that goes away ends the request to the provider', async () => {
  let isClosed = false;
  api.streaming = (_request, response) => response.on('close', () => (isClosed = true)).write('.');
  const { request, response } = gmail.open(`GET ${MESSAGES}`);
  request.end();
  (await response).destroy();
  await until(() => isClosed);
});

test('the key gets neither into the audit log nor, in a streamed body, to the provider', async () => {
  expect((await gmail.send(`GET ${MESSAGES}/bot${gmail.key}`)).status).toBe(400);
  const streamed = { 'content-type': 'message/rfc822', 'transfer-encoding': 'chunked' };
  expect([(await gmail.send(IMPORT, `token=${gmail.key}`, streamed)).status, api.seen]).toEqual([400, []]);
  const log = await until(async () => (await workspace.audit()).length === 2 && workspace.audit());
  expect(JSON.stringify(log)).not.toContain(gmail.key);
});

test.each([{ 'content-length': 1 }, {}])('a file name in UTF-8 survives, with %j', async (length) => {
  const disposition = Buffer.from('attachment; filename="résumé 報告.pdf"').toString('latin1');
  const head = Object.entries({ ...length, 'content-disposition': disposition, connection: 'close' }).map(
    (pair) => `${pair.join(': ')}\r\n`,
  );
  api.streaming = ({ socket }) => socket.end(`HTTP/1.1 200 OK\r\n${head.join('')}\r\nx`, 'latin1');
  expect(await gmail.send(`GET ${MESSAGES}/1`)).toMatchObject({
    text: 'x',
    headers: { 'content-disposition': disposition },
  });
});

test("a stream's headers come before its first byte, and OPTIONS is the provider's to answer", async () => {
  await workspace.api('POST /rules', { connection: 'gmail', target: 'unmapped', effect: 'allow' });
  api.streaming = (_request, response) => response.writeHead(200, { allow: 'GET' }).flushHeaders();
  const { request, response } = gmail.open(`OPTIONS ${MESSAGES}`);
  request.end();
  expect((await response).headers.allow).toBe('GET');
  request.destroy();
});

test('an answer that breaks off does not look whole', async () => {
  api.streaming = (_request, response) => response.write('the start', () => response.destroy());
  await expect(gmail.send(`GET ${MESSAGES}`)).rejects.toThrow(/aborted|hang up/);
});

test('a body past the limit is refused by its stated length, either way', async () => {
  const { request, response } = gmail.open(IMPORT, { 'content-length': String(257 * 2 ** 20) });
  request.write('x');
  expect((await response).headers['toolgate-error']).toBe('request_too_large');
  request.destroy();
  api.streaming = (_request, answer) => answer.writeHead(200, { 'content-length': 257 * 2 ** 20 }).write('x');
  expect((await gmail.send(`GET ${MESSAGES}`)).problem).toMatchObject({
    code: 'upstream_too_large',
    ran: 'yes',
    detail: expect.stringContaining('TOOLGATE_MAX_PROXY_BODY_BYTES'),
  });
});

test('HEAD, 204 and 304 keep their headers', async () => {
  api.handler = ({ url }, response) =>
    response
      .writeHead(Number(url.slice(-3)), { etag: 'x', 'content-length': url.endsWith('200') ? 42 : 0 })
      .end();
  const answers = await Promise.all(
    [`HEAD ${MESSAGES}/200`, `GET ${MESSAGES}/204`, `GET ${MESSAGES}/304`].map((route) => gmail.send(route)),
  );
  expect(answers.map(({ status, headers }) => [status, headers.etag])).toEqual([
    [200, 'x'],
    [204, 'x'],
    [304, 'x'],
  ]);
  expect(answers[0].headers['content-length']).toBe('42');
});

test("a redirect is handed on, not followed, and points at the proxy only for the provider's hosts", async () => {
  const elsewhere = await ProviderMock.start();
  api.handler = ({ url }, response) =>
    response.writeHead(307, { location: url.endsWith('own') ? '/next?a=b' : `${elsewhere.origin}/x` }).end();
  expect((await gmail.send(`GET ${MESSAGES}/own`)).headers.location).toBe(`${gmail.baseUrl}/next?a=b`);
  expect((await gmail.send(`GET ${MESSAGES}/other`)).headers.location).toBe(`${elsewhere.origin}/x`);
  expect([api.seen.length, elsewhere.seen]).toEqual([2, []]);
});

test('an echoed token is masked in headers and in plain, split and compressed bodies, and is kept nowhere', async () => {
  const stopWatching = await watchPlaces(workspace.stack);
  const echo = `${api.token} ${api.token.replace('/', '\\/')} ${encodeURIComponent(api.token)}`;
  api.handler = async ({ url }, response) => {
    const isPacked = url.endsWith('packed');
    response.writeHead(200, {
      'x-echo': echo.replace('\\', ''),
      ...(isPacked ? { 'content-encoding': 'gzip' } : { 'content-length': echo.length }),
    });
    if (isPacked) return response.end(gzipSync(echo));
    for (const char of echo) await new Promise((resolve) => response.write(char, resolve));
    response.end();
  };
  for (const id of ['plain', 'packed']) {
    const { text, headers } = await gmail.send(`GET ${MESSAGES}/${id}`);
    expect([text.length, text.match(/\[masked by Toolgate\]/g).length]).toEqual([echo.length, 3]);
    expect(text + headers['x-echo']).not.toContain('token-');
  }
  for (const text of Object.values(await stopWatching())) expect(text).not.toContain(api.token.slice(5));
});
