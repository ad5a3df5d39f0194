import { askVault, secretIds, sql } from '#testing/inspection';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

let upstream, workspace;
beforeEach(async () => {
  upstream = await ScriptedUpstream.start();
  workspace = await TestWorkspace.create();
});

const bearer = (token) => ({ type: 'bearer', token });
async function headersSent() {
  await (await workspace.client(['a'])).text('a__echo');
  return upstream.requests().at(-1).headers;
}

describe('servers', () => {
  test('a label is made from the name', async () => {
    const server = await workspace.api('POST /servers', {
      name: ' Café Tools (EU) ',
      url: ` ${upstream.url}\n`,
    });
    expect(server).toMatchObject({
      label: 'cafe-tools-eu',
      name: 'Café Tools (EU)',
      url: upstream.url,
      availability: 'granted',
    });
  });

  test.each([
    [{ label: 'a__b' }, /^label: .*single hyphens or underscores/],
    [{ label: 'a_' }, /^label: .*single hyphens or underscores/],
    [{ label: 'toolgate' }, /^label: .*reserved/],
    [{ name: '工具' }, /Give a label/],
    [{ url: 'ftp://example.com' }, /^url: must be an http or https URL/],
    [{ url: 'https://user:secret-password@example.com' }, /^url: must not hold a user or password/],
    [{ name: 'a\0b' }, /^name: must not hold NUL/],
    [{ defaultEfect: 'block' }, /defaultEfect/],
    [{ auth: bearer('secret\r\nX-Evil: 1') }, /^auth.token: must be printable/],
    [{ auth: bearer(' ') }, /^auth.token: a value is required/],
    [{ auth: { type: 'headers', headers: { Host: 'x' } } }, /Toolgate sets "host" itself/],
    [{ auth: { type: 'headers', headers: { 'X-Key: secret': '' } } }, /header name is malformed/],
  ])('%j is refused with its reason', async (input, reason) => {
    const { status, body, headers, text } = await workspace.request('POST /servers', {
      url: upstream.url,
      ...input,
    });
    expect(headers.get('content-type')).toMatch(/^application\/problem\+json/);
    expect(body).toMatchObject({ status, code: expect.any(String), detail: expect.stringMatching(reason) });
    expect([400, 422]).toContain(status);
    expect(text).not.toContain('secret');
    expect((await workspace.api('GET /servers')).items).toEqual([]);
  });

  test('a body with a BOM and CRLF is read, and a broken one is located but not quoted', async () => {
    await workspace.api('POST /servers', `\uFEFF{\r\n"label": "a",\r\n"url": "${upstream.url}"\r\n}\r\n`);
    const { body } = await workspace.request('POST /servers', '{\n"token": "secret",\n}');
    expect(body.detail).toBe('The body is not JSON in UTF-8 (line 3 column 1).');
    expect(
      (await workspace.request('POST /servers', JSON.stringify({ name: 'x'.repeat(2 ** 20) }))).status,
    ).toBe(413);
  });

  test('a missing or blank token keeps the stored one, and a new one replaces it in Vault', async () => {
    await workspace.addServer('a', upstream.url, { auth: bearer('Bearer first-token') });
    const [firstId] = await secretIds(workspace.stack, workspace.id);
    for (const patch of [
      { name: 'A' },
      { auth: bearer('') },
      { auth: { type: 'bearer' } },
      { url: `${upstream.url}/v2`, auth: bearer(null) },
    ]) {
      await workspace.api('PATCH /servers/a', patch);
      expect((await headersSent()).authorization).toBe('Bearer first-token');
    }
    await workspace.api('PATCH /servers/a', { auth: bearer('second-token') });
    expect((await headersSent()).authorization).toBe('Bearer second-token');
    await until(async () => !(await secretIds(workspace.stack, workspace.id)).includes(firstId));
    await workspace.api('PATCH /servers/a', { auth: { type: 'none' } });
    expect((await headersSent()).authorization).toBeUndefined();
  });

  test('a change of origin needs the credential again', async () => {
    const elsewhere = await ScriptedUpstream.start();
    await workspace.addServer('a', upstream.url, { auth: bearer('first-token') });
    for (const patch of [{ url: elsewhere.url }, { url: elsewhere.url, auth: bearer('') }]) {
      expect((await workspace.request('PATCH /servers/a', patch)).body).toMatchObject({
        status: 422,
        code: 'credential_required',
      });
    }
    await workspace.api('PATCH /servers/a', { url: elsewhere.url, auth: bearer('second-token') });
    await workspace.api('POST /servers/a/discover');
    expect(new Set(elsewhere.received.map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer second-token']),
    );
  });

  test('headers are kept or replaced as a whole, and a masked URL sent back keeps the real one', async () => {
    await workspace.addServer('a', `${upstream.url}?key=k1`, {
      auth: { type: 'headers', headers: { 'X-Key': 'one', 'X-Team': 'two' } },
    });
    const { url, auth } = await workspace.api('GET /servers/a');
    expect({ url, auth }).toEqual({
      url: `${upstream.url}?***`,
      auth: { type: 'headers', headerNames: ['x-key', 'x-team'] },
    });
    await workspace.api('PATCH /servers/a', { url, auth });
    const partial = { type: 'headers', headers: { 'X-Key': 'new', 'X-Team': '' } };
    expect((await workspace.request('PATCH /servers/a', { auth: partial })).status).toBe(422);
    expect(await headersSent()).toMatchObject({ 'x-key': 'one', 'x-team': 'two' });
    expect(upstream.requests().at(-1).url).toBe('/mcp?key=k1');
  });

  test('removing a server removes its tools, grants, rules and secrets', async () => {
    await workspace.addServer('a', `${upstream.url}?key=k1`, { auth: bearer('token') });
    const agent = await workspace.addAgent(['a']);
    await workspace.api('POST /rules', { connection: 'a', target: '*', effect: 'allow' });
    expect(await secretIds(workspace.stack, workspace.id)).toHaveLength(2);

    await workspace.api('DELETE /servers/a');
    expect(await secretIds(workspace.stack, workspace.id)).toEqual([]);
    expect((await workspace.api('GET /rules')).items).toEqual([]);
    expect((await workspace.api(`GET /agents/${agent.name}`)).servers).toEqual([]);
    const stored = () =>
      sql(workspace.stack.internals.databaseUrl, 'SELECT FROM discovery.catalogues WHERE workspace = $1', [
        workspace.id,
      ]);
    await until(async () => (await stored()).length === 0);
    await workspace.addServer('a', upstream.url);
    expect(await (await workspace.connect(agent.key)).toolNames()).toEqual([]);
  });

  test('when Postgres refuses a server, its secret leaves Vault again', async () => {
    const create = () =>
      workspace.request('POST /servers', { label: 'a', url: upstream.url, auth: bearer('token') });
    const statuses = (await Promise.all([create(), create(), create()])).map(({ status }) => status);
    expect(statuses.sort()).toEqual([201, 409, 409]);
    expect(await secretIds(workspace.stack, workspace.id)).toHaveLength(1);
  });

  test('a secret that a dying registry left behind is swept up', async () => {
    const id = crypto.randomUUID();
    await askVault(workspace.stack, `POST toolgate/data/credentials/${workspace.id}/${id}`, {
      body: { data: { url: 'x' } },
    });
    expect(await secretIds(workspace.stack, workspace.id)).toEqual([id]);
    await sql(
      workspace.stack.internals.databaseUrl,
      'INSERT INTO registry.unused_secrets VALUES ($1, $2, now())',
      [id, workspace.id],
    );
    await until(async () => (await secretIds(workspace.stack, workspace.id)).length === 0);
  });
});

describe('agents, keys and rules', () => {
  test('lists are paged in order of creation', async () => {
    for (const name of ['c', 'a', 'Research Bot']) await workspace.api('POST /agents', { name });
    const first = await workspace.api('GET /agents?limit=2');
    const second = await workspace.api(`GET /agents?limit=2&cursor=${first.nextCursor}`);
    expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(['c', 'a', 'Research Bot']);
    expect(second.nextCursor).toBeNull();
    await workspace.api('DELETE /agents/Research%20Bot');
  });

  test('an agent with an unknown server is not created', async () => {
    expect((await workspace.request('POST /agents', { name: 'a', servers: ['nope'] })).body.detail).toMatch(
      /no shared server "nope"/,
    );
    expect((await workspace.request('GET /agents/a')).status).toBe(404);
  });

  test('a key is shown once, expires, and goes with its agent', async () => {
    const { name, key } = await workspace.addAgent([]);
    expect((await workspace.request(`GET /agents/${name}/keys`)).text).not.toContain(key);
    const brief = await workspace.api(`POST /agents/${name}/keys`, {
      expiresAt: new Date(Date.now() + 2000).toISOString(),
    });
    const client = await workspace.connect(brief.key);
    await until(async () => (await client.request('ping')).status === 401);
    await workspace.api(`DELETE /agents/${name}`);
    await expect(workspace.connect(key)).rejects.toThrow(/unknown, revoked or expired/);
  });

  test.each(['a__echo', 'delete_*', 'file:///etc', 'risk:high'])(
    'the target %s, which would match nothing, is refused',
    async (target) => {
      await workspace.api('POST /servers', { label: 'a', url: upstream.url });
      const rule = { connection: 'a', target, effect: 'block' };
      expect((await workspace.request('POST /rules', rule)).body).toMatchObject({
        status: 400,
        detail: expect.stringMatching(/^target: /),
      });
      expect((await workspace.api('POST /rules', { ...rule, target: `tool:${target}` })).target).toBe(
        `tool:${target}`,
      );
    },
  );
});

test('OpenAPI describes the bodies and path parameters of the routes', async () => {
  const { adminUrl } = workspace.stack;
  const { body: document } = await requestJson(`${adminUrl}/api/v1/openapi.json`, undefined, 'GET');
  const servers = document.paths['/api/v1/workspaces/{workspace}/servers'];
  expect(servers.post.requestBody.content['application/json'].schema.properties).toHaveProperty('url');
  expect(servers.post.responses['201'].content['application/json'].schema.properties).toHaveProperty(
    'health',
  );

  const routes = Object.entries(document.paths).filter(([path]) => path.startsWith('/api/'));
  expect(routes.length).toBeGreaterThan(10);
  for (const [path, operations] of routes) {
    for (const operation of Object.values(operations)) {
      const named = operation.parameters
        .filter((parameter) => parameter.in === 'path')
        .map(({ name }) => `{${name}}`);
      expect(named.sort()).toEqual((path.match(/{\w+}/g) ?? []).sort());
    }
  }
});

test("row-level security confines each service's role, and no role reads another's tables", async () => {
  await workspace.addServer('a', upstream.url);
  await workspace.audit();
  const { serviceEnv, databaseUrl } = workspace.stack.internals;
  const other = await TestWorkspace.create();
  for (const [service, table] of [
    ['registry', 'connections'],
    ['discovery', 'catalogues'],
    ['audit', 'records'],
  ]) {
    const url = serviceEnv[service].TOOLGATE_DATABASE_URL;
    const seenFrom = (id) =>
      sql(
        url,
        `SET toolgate.workspace = '${id}'; SELECT FROM ${service}.${table} WHERE workspace = '${workspace.id}'`,
      );
    expect((await seenFrom(workspace.id)).length).toBeGreaterThan(0);
    expect(await seenFrom(other.id)).toEqual([]);
    expect(await sql(url, `SELECT FROM ${service}.${table}`)).toEqual([]);
    await expect(
      sql(serviceEnv.executor.TOOLGATE_DATABASE_URL, `SELECT FROM ${service}.${table}`),
    ).rejects.toThrow(/permission denied/);
  }
  const unconfined = await sql(
    databaseUrl,
    `SELECT attrelid::regclass::text FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
     WHERE attname = 'workspace' AND relkind = 'r' AND NOT relforcerowsecurity`,
  );
  expect(unconfined).toEqual([]);
});
