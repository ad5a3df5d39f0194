import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { MASK } from '#upstream/credentials/masking';
import { sharedStack } from '#testing/test-stack';
import { until } from '#testing/until';
import { MAX_CONNECTIONS } from '../services/runner/src/proxy/limits.js';
import { ProxyBench, rest, TOKEN } from './hosted-proxy/proxy-bench.js';

let bench: ProxyBench;
beforeEach(async () => void (bench = await ProxyBench.start()));
afterEach(() => bench.stop());

const base64 = (text: string) => Buffer.from(text).toString('base64');
const tokensSeen = () => bench.seen.map(({ headers }) => headers.authorization);

describe('real clients', () => {
  const urls = ['http://api.test/', 'https://api.test/', 'http://127.0.0.1/', 'https://127.0.0.1/'];
  const node = `for (const url of process.argv.slice(1))
    console.log(await (await fetch(url, { headers: { authorization: 'Bearer ' + process.env.API_TOKEN } })).text())`;
  // Strict verification is the default from Python 3.13.
  const python = `import os, ssl, sys, urllib.request as web
context = ssl.create_default_context()
context.verify_flags |= ssl.VERIFY_X509_STRICT
for url in sys.argv[1:]:
    request = web.Request(url, headers={'Authorization': 'Bearer ' + os.environ['API_TOKEN']})
    print(web.urlopen(request, context=context).read().decode())`;

  test.each([
    ["Node's fetch", [process.execPath, '--input-type=module', '-e', node]],
    ['Python', ['python3', '-c', python]],
    ['curl', ['sh', '-c', 'curl -qsS -w "\\n" -H "Authorization: Bearer $API_TOKEN" "$@"', 'sh']],
  ])('%s sends the real token to its hosts alone, and never sees it', async (_name, [command, ...args]) => {
    bench.answer = ({ headers }, response) => void response.end(headers.authorization);
    const { run, placeholder, network } = await bench.sandbox({ hosts: ['api.test', '127.0.0.1'] });
    const printed = await run(command!, ...args, ...urls, 'http://other.test/');
    expect(tokensSeen()).toEqual([...urls.map(() => `Bearer ${TOKEN}`), `Bearer ${placeholder}`]);
    expect(printed.split(MASK)).toHaveLength(urls.length + 1);
    const given = JSON.stringify([printed, network.env, network.files]);
    expect([given.includes(TOKEN), given.includes('PRIVATE KEY')]).toEqual([false, false]);
    expect(network.secrets).toContain(TOKEN);
  });
});

describe('hosts', () => {
  test('one that is not allowed is refused with the reason, is noted, and is not looked up', async () => {
    const { send } = await bench.sandbox();
    for (const line of ['CONNECT api.test:22', 'GET http://api.test:22/', 'GET https://Evil.test./'])
      expect(await send(line)).toMatch(/^HTTP\/1.1 403 .*\.test:(22|443): it is not among the allowedHosts/);
    expect(await send('CONNECT <b>:80')).toMatch(/^HTTP\/1.1 400/);
    expect([bench.refused, bench.lookups, bench.dialled]).toEqual([
      ['api.test:22', 'api.test:22', 'evil.test:443'],
      [],
      [],
    ]);
  });

  test('a program has few names noted, and none with the secret that it holds', async () => {
    const { send, placeholder } = await bench.sandbox({ value: 'Passw0rd', hosts: [], expose: true });
    expect(placeholder).toBe('Passw0rd');
    await send('CONNECT Passw0rd.test:80');
    for (let index = 0; index < 25; index++) await send(`CONNECT n${index}.test:80`);
    expect([bench.refused[0], bench.refused.length]).toEqual(['n0.test:80', 20]);
  });

  test('the egress guard holds for an allowed one', async () => {
    const vault = new URL(sharedStack().internals.vaultAddress).host;
    const { send } = await bench.sandbox({ allowedHosts: [vault, 'private.test'] });
    expect(await send(`CONNECT ${vault}`)).toMatch(/^HTTP\/1.1 403 .*Toolgate's own services/);
    expect(await send('GET http://private.test/')).toMatch(/^HTTP\/1.1 403 .*TOOLGATE_EGRESS_ALLOW/);
    expect([bench.dialled, bench.refused]).toEqual([[], [vault, 'private.test:80']]);
  });

  test('a program that knows no proxy finds each on its loopback, under the same rules', async () => {
    const database = createServer({ allowHalfOpen: true }, (socket) => {
      socket.write('hello ');
      void rest(socket).then((query) => socket.end(query));
    });
    await bench.serve(5432, database);
    const { network, direct, send, placeholder } = await bench.sandbox({ allowedHosts: ['db.test:5432'] });
    const endpoint = (name: string, port: number) => ({
      host: new RegExp(`^(.*) ${name}$`, 'm').exec(network.files['/etc/hosts'])![1],
      port,
    });
    expect(network.endpoints).toContainEqual(endpoint('db.test', 5432));
    expect(await rest((await direct(endpoint('db.test', 5432))).end('query'))).toBe('hello query');
    await send('GET /', [`Authorization: ${placeholder}`], '', await direct(endpoint('api.test', 80)));
    expect(tokensSeen()).toEqual([TOKEN]);
  });

  test('an install reaches its registry and the public web, and nothing else that the operator has opened', async () => {
    const network = bench.service().networkForInstall([new URL('http://private.test/npm')]);
    const { send } = await bench.enter(network);
    const status = async (url: string) => Number((await send(`GET ${url}`)).split(' ')[1]);
    const urls = ['http://private.test/', 'http://public.test/', 'http://public.test:81/'];
    const statuses = await Promise.all([...urls, 'https://private.test/', 'http://127.0.0.1/'].map(status));
    expect(statuses).toEqual([200, 200, 403, 403, 403]);
    expect(await send('CONNECT private.test:443')).toMatch(/an install reaches only its registry/);
  });
});

describe('a secret', () => {
  test('goes only into the named headers, also inside Basic', async () => {
    const { send, placeholder: fake } = await bench.sandbox({ headers: ['authorization', 'x-api-key'] });
    const headers = [`Authorization: Basic ${base64(`me:${fake}`)}`, `X-Api-Key: ${fake}`, `X-Note: ${fake}`];
    await send(
      `POST https://api.test/${fake}?a=${fake}`,
      [...headers, `Content-Length: ${fake.length}`],
      fake,
    );
    expect(bench.seen).toMatchObject([
      {
        ...{ url: `/${fake}?a=${fake}`, body: fake },
        headers: { authorization: `Basic ${base64(`me:${TOKEN}`)}`, 'x-api-key': TOKEN, 'x-note': fake },
      },
    ]);
  });

  test('that has other headers does not go into Authorization', async () => {
    const { send, placeholder } = await bench.sandbox({ headers: ['x-api-key'] });
    await send('GET https://api.test/', [`Authorization: ${placeholder}`]);
    expect(tokensSeen()).toEqual([placeholder]);
  });

  test('goes over plain HTTP only to loopback, and not through a proxy that is there', async () => {
    const open = await bench.sandbox({ hosts: ['public.test'] });
    for (const scheme of ['http', 'https'])
      await open.send(`GET ${scheme}://public.test/`, [`Authorization: ${open.placeholder}`]);

    const site = await bench.listen(
      createHttpServer((request, response) => response.end(request.headers.authorization)),
    );
    const operators = createHttpServer().on('connect', (_request, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(site, '127.0.0.1').on('error', () => undefined)).pipe(socket);
    });
    const behind = await bench.sandbox({
      env: { HTTP_PROXY: `http://127.0.0.1:${await bench.listen(operators)}` },
    });
    expect(await behind.send('GET http://api.test/', [`Authorization: ${behind.placeholder}`])).toContain(
      behind.placeholder,
    );
    expect(tokensSeen()).toEqual([open.placeholder, TOKEN]);
  });

  test('is read from Vault for each request, with its use', async () => {
    const { send, placeholder, store, destroy } = await bench.sandbox();
    const ask = () => send('GET https://api.test/', [`Authorization: ${placeholder}`]);
    await store({ value: 'a-newer-value' });
    await ask();
    await store({ hosts: ['other.test'] });
    await ask();
    await store({ value: 'two\r\nlines: here' });
    expect(await ask()).toMatch(/^HTTP\/1.1 403 The value of API_TOKEN has characters/);
    await destroy();
    expect(await ask()).toMatch(/^HTTP\/1.1 503 Vault/);
    expect(tokensSeen()).toEqual(['a-newer-value', placeholder]);
  });

  test('is not sent to a host whose certificate is for another', async () => {
    const { send, placeholder } = await bench.sandbox({ hosts: ['impostor.test'] });
    expect(await send('GET https://impostor.test/', [`Authorization: ${placeholder}`])).toMatch(
      /502 The TLS/,
    );
    expect(bench.seen).toEqual([]);
  });

  test('is not sent with a request that names another host than its tunnel', async () => {
    const { send, tunnel, network } = await bench.sandbox();
    const ca = network.files[network.env.NODE_EXTRA_CA_CERTS];
    const secure = async (servername = 'api.test') =>
      connectTls({ socket: await tunnel('api.test:443'), servername, ca });
    for (const [line, ...headers] of [
      ['GET /', 'Host: other.test'],
      ['GET /', 'Host: api.test:8443'],
      ['GET /', 'Host: api.test', 'Host: other.test'],
      ['GET https://other.test/', 'Host: api.test'],
    ])
      expect(await send(line!, headers, '', await secure())).toMatch(/403 .*names another host/);
    expect(await send('CONNECT other.test:443', [], '', await secure())).toBe('');
    expect(await send('GET /', [], '', await secure('other.test'))).toBe('');
    expect(await send('GET http://api.test/', ['Host: other.test'])).toMatch(/403/);
    expect(bench.seen).toEqual([]);
  });

  test('is in no request that follows a body on the same connection', async () => {
    const { send } = await bench.sandbox();
    await send('GET https://api.test/1');
    await send('GET https://api.test/2', ['Content-Length: 4', 'Connection: content-length'], 'POST');
    await send('GET https://api.test/3');
    const [first, second, third] = bench.seen;
    expect([second!.body, second!.port === first!.port, third!.port === first!.port]).toEqual([
      'POST',
      true,
      false,
    ]);
  });

  test('is masked in the status, headers, trailers and body, and its redirect is not followed', async () => {
    bench.answer = (_request, response) => {
      const location = `http://other.test/?t=${encodeURIComponent(TOKEN)}`;
      response.writeHead(307, TOKEN, { location, 'set-cookie': [`a=${TOKEN}`, 'b=1'] });
      response.addTrailers({ 'x-after': TOKEN });
      response.write(TOKEN.slice(0, 9), () => response.end(TOKEN.slice(9)));
    };
    const answer = await (await bench.sandbox()).send('GET https://api.test/');
    expect([answer.split(MASK).length - 1, bench.seen.length]).toEqual([5, 1]);
    expect(answer).toContain('set-cookie: b=1');
    expect(answer).not.toMatch(/ghp_|server0123/);
  });

  test.each([
    [200, { 'content-encoding': 'gzip' }, gzipSync(TOKEN), MASK],
    [200, { 'content-encoding': 'br' }, brotliCompressSync(TOKEN), MASK],
    [200, { 'content-encoding': 'gzip, br' }, TOKEN, '502 Toolgate cannot check'],
    [200, { 'transfer-encoding': 'gzip, chunked' }, gzipSync(TOKEN), '502 Toolgate cannot check'],
    [200, { 'content-type': 'text/plain; charset=UTF-16' }, TOKEN, '502 Toolgate cannot check'],
    [206, { 'content-range': 'bytes 0-3/40' }, 'ghp_', '502 Toolgate cannot check'],
    [101, { connection: 'upgrade', upgrade: 'websocket' }, TOKEN, '502'],
  ])('is masked, or the answer refused: %d %j', async (status, headers, body, expected) => {
    bench.answer = (_request, response) => void response.writeHead(status, headers).end(body);
    const answer = await (await bench.sandbox()).send('GET https://api.test/');
    expect([answer.includes(expected), answer.includes('ghp_')]).toEqual([true, false]);
  });

  test('cannot be asked for in pieces, in another encoding or protocol, or by TRACE', async () => {
    const { send } = await bench.sandbox();
    expect(await send('TRACE https://api.test/')).toMatch(/403/);
    expect(await send('GET https://api.test/', ['X-HTTP-Method-Override: trace'])).toMatch(/403/);
    expect(await send('GET https://api.test/', ['Connection: upgrade', 'Upgrade: websocket'])).toMatch(/403/);
    const asking = [
      'Range: bytes=0-3',
      'X-MS-Range: bytes=0-3',
      'Accept-Charset: utf-16',
      'Accept-Encoding: dcb',
    ];
    await send('GET https://api.test/', [...asking, 'TE: gzip', 'X-Forwarded-Host: other.test']);
    expect(bench.seen.map(({ headers }) => ({ ...headers }))).toEqual([
      { host: 'api.test', 'accept-encoding': 'identity', connection: 'keep-alive' },
    ]);
  });
});

describe('streams and limits', () => {
  test('events flow as they come, and the host learns when the program has gone', async () => {
    let isClosed = false;
    bench.answer = (_request, response) =>
      void response.on('close', () => (isClosed = true)).write('data: 1\n\n');
    const socket = (await bench.sandbox()).open();
    let received = '';
    socket
      .on('data', (chunk) => (received += String(chunk)))
      .write('GET https://api.test/ HTTP/1.1\r\nHost: api.test\r\n\r\n');
    await until(() => received.includes('data: 1\n\n'));
    socket.destroy();
    await until(() => isClosed);
  });

  test('a program that does not read holds up its host, and nobody else', async () => {
    const [piece, total] = [Buffer.alloc(1024 * 1024, 'a '), 256];
    let sent = 0;
    bench.answer = ({ url }, response) => {
      const more = (): unknown => (++sent < total ? response.write(piece, more) : response.end());
      return url === '/large' ? more() : response.end();
    };
    const { open, send } = await bench.sandbox();
    open().write('GET http://api.test/large HTTP/1.1\r\nHost: api.test\r\n\r\n');
    await until(async () => {
      const before = sent;
      expect(await send('GET http://api.test/')).toMatch(/200/);
      return sent > 0 && sent === before;
    });
    expect(sent).toBeLessThan(total / 2);
  });

  test('an upload that is answered early ends with its answer', async () => {
    await bench.serve(
      80,
      createHttpServer((_request, response) => response.writeHead(413).end()),
    );
    const socket = (await bench.sandbox()).open();
    socket.write('PUT http://api.test/ HTTP/1.1\r\nHost: api.test\r\nContent-Length: 999\r\n\r\nabc');
    expect(await rest(socket)).toMatch(/^HTTP\/1.1 413/);
  });

  test('connections and headers are limited for each sandbox, and closing it ends them', async () => {
    const [one, other] = [await bench.sandbox(), await bench.sandbox()];
    const held = [];
    while (held.length < MAX_CONNECTIONS) held.push(rest(await one.tunnel('api.test:443')));
    expect(await one.send('GET http://api.test/')).toBe('');
    expect(await other.send('GET http://api.test/', [`X-Long: ${'a'.repeat(70_000)}`])).not.toMatch(/200/);
    expect(await other.send('GET http://api.test/')).toMatch(/200/);
    one.network.close();
    await Promise.all(held);
  });

  test('malformed requests, TLS and resets harm only their connection', async () => {
    const { open, send } = await bench.sandbox();
    const piece = fc.constantFrom(
      ...['api.test:443', 'other.test:80', 'no.test:1'].map((to) => `CONNECT ${to} HTTP/1.1\r\n\r\n`),
      ...['http://api.test/', '/', 'http://api.test/\xff', '*'].map(
        (to) => `GET ${to} HTTP/1.1\r\nHost: api.test\r\n\r\n`,
      ),
      'GET / HTTP/1.1\r\nHost: api.test\r\n\r\n'.repeat(20),
      'POST http://api.test/ HTTP/1.1\r\nHost: api.test\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nab',
      'GET http://api.test/ HTTP/1.1\r\nHost: api.test\r\nExpect: more\r\n\r\n',
      ...['GET http://api.test/ HTTP/1.0\r\n\r\n', '\x16\x03\x01\x00\x04abcd', '\x16', '\0\r\n'],
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(piece, { minLength: 1, maxLength: 4 }),
        fc.boolean(),
        async (pieces, resets) => {
          const socket = open();
          await once(socket, 'connect');
          await new Promise((resolve) => socket.write(pieces.join(''), 'latin1', resolve));
          await (resets ? socket.resetAndDestroy() : rest(socket.end()));
        },
      ),
      { seed: 20, numRuns: 150 },
    );
    expect(await send('GET https://api.test/')).toMatch(/200/);
  });
});
