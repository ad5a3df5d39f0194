import { randomBytes } from 'node:crypto';
import { askVault, secretIds, watchPlaces } from '#testing/inspection';
import { serveOnLoopback } from '#testing/loopback-server';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';

const placements = {
  'a bearer token': (url, canary) => ({ url, auth: { type: 'bearer', token: canary } }),
  'a header': (url, canary) => ({ url, auth: { type: 'headers', headers: { 'x-api-key': canary } } }),
  'a path segment': (url, canary) => ({ url: `${url}/s/${canary}/mcp` }),
  'a query value': (url, canary) => ({ url: `${url}?api_key=${canary}` }),
};

test.each(Object.keys(placements))(
  'a canary given as %s reaches its upstream and nowhere else',
  async (placement) => {
    const canary = `canary-${randomBytes(12).toString('hex')}`;
    const workspace = await TestWorkspace.create();
    const { stack } = workspace;
    const readPlaces = await watchPlaces(stack);

    const echo = ({ url, headers }) => `${url} ${headers.authorization} ${headers['x-api-key']}`;
    let rejects = false;
    const upstream = await ScriptedUpstream.start({
      methods: {
        'tools/list': (_params, context) => ({
          tools: ['result', 'error', 'escaped', 'rubbish'].map((name) => ({
            name,
            description: echo(context),
            inputSchema: { type: 'object' },
          })),
        }),
      },
      tools: {
        result: (_args, context) => {
          context.notify('notifications/message', { level: 'info', data: echo(context) });
          return {
            content: [{ type: 'text', text: echo(context) }],
            structuredContent: { [echo(context)]: 1 },
          };
        },
        error: (_args, context) => Promise.reject({ code: 1, message: echo(context) }),
        escaped: (_args, { response, message }) =>
          response.end(
            `{"jsonrpc":"2.0","id":${message.id},"result":{"content":[],"x":"\\u0063${canary.slice(1)}"}}`,
          ),
        rubbish: (_args, context) => context.response.end(echo(context)),
      },
      intercept: (request, response) =>
        rejects && response.writeHead(401).end(JSON.stringify({ error: { message: echo(request) } })),
    });

    const answers = [
      await workspace.request('POST /servers', {
        label: 'a',
        defaultEffect: 'allow',
        ...placements[placement](upstream.url, canary),
      }),
    ];
    answers.push(await workspace.request('POST /servers/a/discover'));
    const client = await workspace.client(['a']);
    answers.push(await client.request('tools/list'));
    for (const tool of ['result', 'error', 'escaped', 'rubbish'])
      answers.push(await client.call(`a__${tool}`));
    rejects = true;
    const refused = await client.call('a__result');
    answers.push(refused, await workspace.request('POST /servers/a/discover'));
    for (const route of ['GET /servers', 'GET /servers/a/catalogue', 'GET /audit'])
      answers.push(await workspace.request(route));

    expect(upstream.requests().map(echo)).toEqual(Array(5).fill(expect.stringContaining(canary)));
    expect(JSON.stringify(upstream.received)).not.toContain(client.key);
    expect(refused).toMatchObject({
      status: 200,
      result: { content: [{ text: expect.stringMatching(/401.*update the server's auth/) }] },
    });
    const places = {
      answers: JSON.stringify(answers),
      ...(await readPlaces()),
    };
    for (const [place, text] of Object.entries(places)) {
      expect({ place, hasCanary: text.includes(canary), isEmpty: !/masked by Toolgate/.test(text) }).toEqual({
        place,
        hasCanary: false,
        isEmpty: false,
      });
    }
    expect([places.traffic, places.postgres, places.logs].some((text) => text.includes(client.key))).toBe(
      false,
    );
  },
);

test('Vault refuses the registry, the edge and the audit service a read of a credential', async () => {
  const workspace = await TestWorkspace.create();
  const { stack } = workspace;
  await workspace.api('POST /servers', {
    label: 'a',
    url: (await ScriptedUpstream.start()).url,
    auth: { type: 'bearer', token: 't' },
  });
  const [id] = await secretIds(stack, workspace.id);
  const plain = { body: { plaintext: btoa('t') } };
  const sealed = (await askVault(stack, 'POST toolgate-transit/encrypt/credentials', plain)).body.data;
  const statuses = {};
  for (const [service, env] of Object.entries(stack.internals.serviceEnv)) {
    const body = { role_id: env.TOOLGATE_VAULT_ROLE_ID, secret_id: env.TOOLGATE_VAULT_SECRET_ID };
    const token = (await askVault(stack, 'POST auth/approle/login', { body })).body.auth.client_token;
    const read = await askVault(stack, `GET toolgate/data/credentials/${workspace.id}/${id}`, { token });
    const opened = await askVault(stack, 'POST toolgate-transit/decrypt/credentials', {
      token,
      body: sealed,
    });
    expect(opened.status).toBe(read.status);
    statuses[service] = read.status;
  }
  expect(statuses).toEqual({
    registry: 403,
    discovery: 200,
    executor: 200,
    audit: 403,
    'mcp-edge': 403,
    runner: 403,
  });
});

test('no call goes out without its credential', async () => {
  const workspace = await TestWorkspace.create();
  const upstream = await ScriptedUpstream.start();
  await workspace.addServer('a', upstream.url, { auth: { type: 'bearer', token: 't' } });
  const client = await workspace.client(['a']);
  await askVault(
    workspace.stack,
    `DELETE toolgate/metadata/credentials/${workspace.id}/${await secretIds(workspace.stack, workspace.id)}`,
  );
  expect(await client.text('a__echo')).toMatch(/Vault does not hold the secret.*did not run/);
  expect(upstream.requests()).toHaveLength(0);
});

test('a credential follows neither a redirect nor an SSE endpoint to another origin', async () => {
  const workspace = await TestWorkspace.create();
  const elsewhere = await ScriptedUpstream.start();
  const redirecting = await serveOnLoopback((_request, response) =>
    response.writeHead(307, { location: elsewhere.url }).end(),
  );
  const pointing = await serveOnLoopback((request, response) =>
    request.method === 'GET'
      ? response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(`event: endpoint\ndata: ${elsewhere.url}\n\n`)
      : response.writeHead(405).end(),
  );
  const auth = { type: 'bearer', token: 't' };
  await expect(workspace.addServer('a', redirecting.origin, { auth })).rejects.toThrow(/redirected/);
  await expect(workspace.addServer('b', pointing.origin, { auth })).rejects.toThrow(/another origin/);
  expect(elsewhere.received).toEqual([]);
});

test("Toolgate's own services are refused, although loopback is allowed", async () => {
  const workspace = await TestWorkspace.create();
  const { adminUrl, edgeUrls, internals } = workspace.stack;
  for (const [index, url] of [
    adminUrl,
    ...edgeUrls,
    internals.vaultAddress.replace('127.0.0.1', 'localhost'),
  ].entries()) {
    await expect(workspace.addServer(`own-${index}`, url)).rejects.toThrow(/egress_refused.*own services/);
  }
});
