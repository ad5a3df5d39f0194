import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { json } from 'node:stream/consumers';
import {
  buildClientSchema,
  getIntrospectionQuery,
  getNamedType,
  getNullableType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
} from 'graphql';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { PASSWORD } from '#testing/test-person';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { dataOf, graphqlUrl, post, SocketClient } from './graphql/graphql-client.js';
import { countingReads } from './graphql/read-counter.js';

/** The REST operations that have no field, and why. */
const REST_ONLY = {
  'GET /healthz': 'a probe, read by its status',
  'GET /readyz': 'a probe, read by its status',
  'GET /api/v1/oauth/callback': 'a page that a browser is sent to',
  'GET /api/v1/workspaces/{workspace}/audit/export': 'a download of any size; `audit` pages through the same',
  'GET /api/v1/workspaces/{workspace}/live': 'a stream, whose events are subscriptions here',
};
const RELATIONS = /^(Server|Account|Agent)\.(rules|keys)$|^(Rule|Quota|Inspection|Approval\w*)\.connection$/;
const UUID = '00000000-0000-4000-8000-000000000000';
const BIG = '9007199254740993';

let workspace, upstream, member, manager, schema, fields, W;

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index));
const codesOf = ({ body }) => body.errors?.map(({ extensions }) => extensions.code);
const cookieOf = ({ cookie }) => ({ cookie });
const pendingId = async (key, tool, args = {}) =>
  (
    await requestJson(`${workspace.stack.edgeUrl}/v1/calls`, key, 'POST', {
      tool,
      arguments: args,
      async: true,
    })
  ).body.approval.id;

beforeAll(async () => {
  workspace = await TestWorkspace.create();
  W = `workspace: "${workspace.id}"`;
  upstream = await ScriptedUpstream.start({ tools: { pay: () => 'paid' } });
  [member, manager] = await Promise.all([workspace.invite('member'), workspace.invite('power_user')]);
  await workspace.addServer('bank', upstream.url, { defaultEffect: 'review', availability: 'everyone' });

  schema = buildClientSchema(await dataOf(getIntrospectionQuery(), {}, {}));
  fields = [schema.getQueryType(), schema.getMutationType()].flatMap((root) =>
    Object.values(root.getFields()).map((field) => ({
      ...field,
      kind: root.name.toLowerCase(),
      route: /`(\w+ \/\S+)`$/.exec(field.description)[1],
    })),
  );
});

/** A document that calls a root field with its arguments in variables. */
function documentOf({ kind, name, args }, given, selection) {
  const used = args.filter((argument) => argument.name in given);
  const list = (write) => (used.length > 0 ? `(${used.map(write)})` : '');
  return `${kind} ${list((a) => `$${a.name}: ${a.type}`)} { ${name}${list((a) => `${a.name}: $${a.name}`)} ${selection} }`;
}

function restOf({ route }, given, credentials) {
  const [method, path] = route.split(' ');
  const url = workspace.stack.adminUrl + path.replace(/\{(\w+)\}/g, (_, name) => given[name]);
  return requestJson(url, credentials, method, given.input);
}

describe('beside REST', () => {
  test('every REST operation has one field, or a reason to have none', async () => {
    const { paths } = (await requestJson(`${workspace.stack.adminUrl}/api/v1/openapi.json`, undefined, 'GET'))
      .body;
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect([...fields.map(({ route }) => route), ...Object.keys(REST_ONLY)].sort()).toEqual(routes.sort());
  });

  test('types have names, enums and descriptions, and one shape has one type', () => {
    const typeOf = (place) =>
      String(schema.getType(place.split('.')[0]).getFields()[place.split('.')[1]].type);
    const expected = {
      'Query.servers': 'ServerPage',
      'Query.server': 'Server',
      'Query.agentKeys': 'KeyPage',
      'Query.explainPolicy': 'Explanation',
      'Mutation.createServer': 'Server',
      'Mutation.discoverServer': 'Catalogue',
      'Mutation.deleteServer': 'Boolean',
      'Server.defaultEffect': 'Effect',
      'Rule.effect': 'Effect!',
      'CreateServerInput.auth': 'ServerAuthInput',
      'UpdateServerInput.auth': 'ServerAuthInput',
      'ServerAuthInput.headers': '[StringEntryInput!]',
      'ExplainPolicyInput.arguments': 'JSON',
    };
    expect(Object.fromEntries(Object.keys(expected).map((place) => [place, typeOf(place)]))).toEqual(
      expected,
    );
    expect(schema.getType('ServerAuthInput').getFields().token.description).toBe('With type BEARER');
  });

  test('every field refuses whom REST refuses, in the same words', async () => {
    const sample = (declared, spell) => {
      const type = getNullableType(declared);
      if (isListType(type)) return [];
      if (isEnumType(type)) return spell(type.getValues()[0].name);
      if (!isInputObjectType(type)) return { Boolean: true, Int: 1, Float: 1 }[type.name] ?? UUID;
      return required(Object.values(type.getFields()), spell);
    };
    const required = (inputs, spell) =>
      Object.fromEntries(
        inputs.filter(({ type }) => isNonNullType(type)).map(({ name, type }) => [name, sample(type, spell)]),
      );
    const stranger = await (await TestWorkspace.create()).invite('admin');
    const seen = new Set();

    for (const field of fields.filter(({ description }) => !description.includes('For anybody'))) {
      const [given, inRest] = [String, (name) => name.toLowerCase()].map((spell) => ({
        ...required(field.args, spell),
        workspace: workspace.id,
      }));
      const document = documentOf(field, given, isLeafType(getNamedType(field.type)) ? '' : '{ __typename }');
      const refused = [
        {},
        ...(field.route.includes('{workspace}') ? [cookieOf(stranger)] : []),
        ...(/For [^.]*admin/.test(field.description) ? [cookieOf(member)] : []),
      ];
      await Promise.all(
        refused.map(async (credentials) => {
          const [{ body }, rest] = await Promise.all([
            post(document, given, credentials),
            restOf(field, inRest, credentials),
          ]);
          const { code, status, detail } = rest.body;
          expect(body).toMatchObject({
            data: { [field.name]: null },
            errors: [{ message: detail, path: [field.name], extensions: { code, status } }],
          });
          seen.add(code);
        }),
      );
    }
    expect([...seen].sort()).toEqual(['forbidden', 'not_found', 'unauthenticated']);
  });

  test('every query gives all of its fields without an error', async () => {
    const whole = (declared) => {
      const type = getNamedType(declared);
      if (isLeafType(type)) return '';
      const own = Object.values(type.getFields()).filter(({ name }) => !RELATIONS.test(`${type}.${name}`));
      return `{ ${own.map(({ name, type }) => `${name} ${whole(type)}`)} }`;
    };
    const agent = await workspace.addAgent(['bank']);
    await workspace.api('POST /accounts', {
      provider: 'github',
      label: 'code',
      auth: { type: 'api_key', key: 'k' },
    });
    await workspace.api('POST /rules', { connection: 'code', target: '*', effect: 'block' });
    const id = await pendingId(agent.key, 'bank__pay');
    const unanswered = [];

    for (const field of fields.filter(({ route }) => route.startsWith('GET'))) {
      const label = field.route.includes('/accounts/') ? 'code' : 'bank';
      const given = {
        workspace: workspace.id,
        label,
        name: agent.name,
        id: field.route.includes('/providers/') ? 'github' : id,
      };
      if (field.route.includes('{person}')) given.person = member.email;
      const { body } = await post(documentOf(field, given, whole(field.type)), given);
      if (body.errors) {
        // What does not exist here must fail in REST too.
        expect([field.name, ...codesOf({ body })]).toEqual([
          field.name,
          (await restOf(field, given, workspace.stack.adminKey)).body.code,
        ]);
        unanswered.push(field.name);
      }
    }
    expect(unanswered).toEqual(
      expect.not.arrayContaining(['server', 'account', 'approval', 'provider', 'audit']),
    );
  });
});

describe('values', () => {
  test('a server is set up, changed and removed', async () => {
    const input = { label: 'shop', url: upstream.url, defaultEffect: 'ALLOW', availability: 'OPT_IN' };
    const auth = { type: 'HEADERS', headers: [{ key: 'X-Key', value: 'a-secret-value' }] };
    const data = await dataOf(
      `mutation ($input: CreateServerInput!) {
        createServer(${W}, input: $input) { availability auth { type headerNames } rules { id } }
        setRisks: updateServerRisks(${W}, label: "shop", input: [{ key: "pay", value: WRITE }])
        discoverServer(${W}, label: "shop") { transport tools { exposedName risk otherFields } }
        createRule(${W}, input: { connection: "shop", target: "pay", effect: BLOCK }) { id }
        updateServer(${W}, label: "shop", input: { defaultEffect: null }) { defaultEffect availability rules { effect } }
      }`,
      { input: { ...input, auth } },
    );
    expect(data).toMatchObject({
      createServer: { availability: 'OPT_IN', auth: { type: 'HEADERS' }, rules: [] },
      setRisks: true,
      discoverServer: {
        transport: 'STREAMABLE_HTTP',
        tools: [
          { exposedName: 'shop__pay', risk: 'WRITE', otherFields: { inputSchema: { type: 'object' } } },
        ],
      },
      updateServer: { defaultEffect: null, availability: 'OPT_IN', rules: [{ effect: 'BLOCK' }] },
    });
    expect(upstream.received.some(({ headers }) => headers['x-key'] === 'a-secret-value')).toBe(true);
    expect(await dataOf(`mutation { deleteServer(${W}, label: "shop") }`)).toEqual({ deleteServer: true });
    expect((await workspace.request('GET /servers/shop')).status).toBe(404);
  });

  test('a list is paged, starting from a cursor of null', async () => {
    const query = `query ($cursor: String, $limit: Int) { people(${W}, cursor: $cursor, limit: $limit) { items { email } nextCursor } }`;
    const first = (await dataOf(query, { cursor: null, limit: JSON.rawJSON('1.0') })).people;
    const second = (await dataOf(query, { cursor: first.nextCursor })).people;
    expect([first.items.length, second.nextCursor]).toEqual([1, null]);
    expect([...first.items, ...second.items].map(({ email }) => email).sort()).toEqual(
      [member.email, manager.email].sort(),
    );
  });

  test('JSON keeps every digit, in a literal, a variable and an answer', async () => {
    const inputSchema = {
      type: 'object',
      properties: { n: { type: 'integer', maximum: JSON.rawJSON(BIG) } },
    };
    const exact = await ScriptedUpstream.start({
      methods: { 'tools/list': () => ({ tools: [{ name: 'pay', inputSchema }] }) },
    });
    await workspace.addServer('exact', exact.url, { availability: 'everyone' });
    await workspace.api('POST /rules', {
      connection: 'exact',
      target: 'pay',
      effect: 'block',
      when: `args.n == ${BIG}`,
    });
    const explain = (args) =>
      `explainPolicy(${W}, input: { connection: "exact", target: "pay", person: "${member.email}", arguments: ${args} }) { effect }`;
    const { body, text } = await post(
      `query ($args: JSON) {
        literal: ${explain(`{ n: ${BIG} }`)} variable: ${explain('$args')} rounded: ${explain(`{ n: ${Number(BIG)} }`)}
        serverCatalogue(${W}, label: "exact") { tools { otherFields } }
      }`,
      { args: { n: JSON.rawJSON(BIG) } },
    );
    expect(body.data).toMatchObject({
      literal: { effect: 'BLOCK' },
      variable: { effect: 'BLOCK' },
      rounded: { effect: 'ALLOW' },
    });
    expect(text).toContain(`"maximum":${BIG}`);
  });

  test("REST's validation applies, and an error quotes no token", async () => {
    const create = `mutation ($input: CreateServerInput!) { createServer(${W}, input: $input) { id } }`;
    const auth = { type: 'BEARER', token: 'canary' };
    const twice = times(2, () => ({ key: 'a', value: 'canary' }));
    for (const [query, input, message] of [
      [create, { url: 'ftp://x', auth }, 'url: must be an http or https URL'],
      [create, { auth }, 'url: is required'],
      [create, { auth: { token: 'canary' } }, '$input.auth: Field "type" of required type'],
      [
        create,
        { url: upstream.url, auth: { ...auth, token: ['canary'] } },
        '$input.auth.token: String cannot',
      ],
      [create, { url: upstream.url, auth: { type: 'HEADERS', headers: twice } }, 'the same key'],
      [`mutation { createServer(${W}, input: { url: "x", auth: "canary" }) { id } }`, {}, 'ServerAuthInput'],
      [`mutation { createServer(${W}, input: { url: "x" "canary" }) { id } }`, {}, 'Syntax Error'],
    ]) {
      const answer = await post(query, { input });
      expect(answer.body.errors).toMatchObject([
        { message: expect.stringContaining(message), extensions: { code: 'invalid_request' } },
      ]);
      expect(answer.text).not.toContain('canary');
    }
  });

  test.each(['..', '.', '', '../..', 'a/b?c#d', '%2e%2e', '\ud800', 'x'.repeat(200)])(
    'odd label %# leads to no other route',
    async (label) => {
      const { name } = await workspace.addAgent([]);
      const answer = await post(
        `mutation ($label: String!) { removeAgentServer(${W}, name: "${name}", label: $label) { id } }`,
        { label },
      );
      expect(codesOf(answer)).toEqual([expect.stringMatching(/^(invalid_request|not_found)$/)]);
      await workspace.api(`GET /agents/${name}`);
    },
  );

  test.each([
    '{',
    '[]',
    '{"query": 1}',
    '{"query": "{ __typename }", "variables": []}',
    '{"query": "query a { __typename } query b { __typename }"}',
  ])('the body %s is refused in the form of GraphQL', async (body) => {
    const answer = await requestJson(graphqlUrl(), undefined, 'POST', body);
    expect([answer.status, codesOf(answer)]).toEqual([400, ['invalid_request']]);
  });

  test('a request that offers to upgrade to HTTP/2 keeps its body', async () => {
    const request = httpRequest(graphqlUrl(), {
      method: 'POST',
      headers: { connection: 'upgrade', upgrade: 'h2c' },
    });
    const [response] = await once(request.end('{"query": "{ __typename }"}'), 'response');
    expect(await json(response)).toEqual({ data: { __typename: 'Query' } });
  });
});

describe('cookies', () => {
  test('signing in sets the cookie, for later fields too, and signing out ends it', async () => {
    const { body, headers } = await post(
      `mutation ($input: SignInInput!) { signIn(input: $input) { email } createKey(${W}, input: { kind: PERSONAL }) { person } }`,
      { input: { email: member.email, password: PASSWORD } },
      {},
    );
    expect(body).toEqual({ data: { signIn: { email: member.email }, createKey: { person: member.email } } });
    expect(headers.getSetCookie()).toEqual([
      expect.stringMatching(/^toolgate_session=.*HttpOnly; SameSite=Lax/),
    ]);
    const cookie = headers.getSetCookie()[0].split(';')[0];
    expect(await dataOf('{ session { email } }', {}, { cookie })).toEqual({
      session: { email: member.email },
    });
    expect((await post('mutation { signOut }', {}, { cookie })).headers.getSetCookie()[0]).toMatch(
      /^toolgate_session=;/,
    );
    expect(codesOf(await post('{ session { email } }', {}, { cookie }))).toEqual(['unauthenticated']);
  });

  test('another site cannot mutate, by POST or by GET, nor open a WebSocket', async () => {
    const mutation = `mutation { createAgent(${W}, input: { name: "forged" }) { id } }`;
    const get = (query) =>
      requestJson(`${graphqlUrl()}?${new URLSearchParams({ query })}`, cookieOf(manager), 'GET');
    for (const site of [{ origin: 'https://other.example' }, { 'sec-fetch-site': 'same-site' }]) {
      const headers = { ...cookieOf(manager), ...site };
      expect(codesOf(await post(mutation, {}, headers))).toEqual(['forbidden']);
      await expect(SocketClient.open({ headers })).rejects.toThrow('403');
    }
    expect((await get(mutation)).status).toBe(405);
    expect((await get(`{ agent(${W}, name: "forged") { id } }`)).body.errors[0].extensions.code).toBe(
      'not_found',
    );
    await dataOf(mutation, {}, { ...cookieOf(manager), origin: workspace.stack.adminUrl });
  });
});

describe('relations', () => {
  test('take as many statements for many parents as for one', async () => {
    const own = await TestWorkspace.create();
    const add = async (index) => {
      const label = `s${index}`;
      await own.addServer(label, upstream.url, { defaultEffect: 'review' });
      const { name, key } = await own.addAgent([label], { name: label });
      await own.api('POST /rules', { connection: label, target: '*', effect: 'review', agent: name });
      await pendingId(key, `${label}__pay`);
    };
    const query = `query ($w: String!) {
      servers(workspace: $w) { items { label rules { agent connection { label } } } }
      agents(workspace: $w) { items { name keys { agent } rules { connectionLabel } } }
      approvals(workspace: $w) { items { agent connection { label ... on Server { health { status } } } } }
    }`;
    await add(0);
    await countingReads(own, async (count) => {
      let data;
      const ask = async () => (data = await dataOf(query, { w: own.id }));
      const forOne = await count(ask);
      await Promise.all(times(12, (index) => add(index + 1)));
      expect(forOne).toBeGreaterThan(5);
      expect(await count(ask)).toBe(forOne);

      const agents = data.agents.items.filter(({ name }) => name !== 'default');
      expect([data.servers.items, agents, data.approvals.items].map(({ length }) => length)).toEqual([
        13, 13, 13,
      ]);
      for (const { label, rules } of data.servers.items)
        expect(rules).toEqual([{ agent: label, connection: { label } }]);
      for (const { name, ...has } of agents)
        expect(has).toEqual({ keys: [{ agent: name }], rules: [{ connectionLabel: name }] });
      for (const { agent, connection } of data.approvals.items) expect(connection.label).toBe(agent);
    });
  });

  test('show only what the caller could list, from the right workspace', async () => {
    await member.api('POST /rules', { connection: 'bank', target: '*', effect: 'review', own: true });
    const rules = await dataOf(
      `{ rules(${W}) { items { connectionLabel connection { id } } } }`,
      {},
      cookieOf(member),
    );
    expect(rules.rules.items).toEqual([{ connectionLabel: 'bank', connection: null }]);

    const other = await TestWorkspace.create();
    await other.api('POST /accounts', {
      provider: 'github',
      label: 'bank',
      auth: { type: 'api_key', key: 'k' },
    });
    await other.api('POST /rules', { connection: 'bank', target: '*', effect: 'allow' });
    expect(
      await dataOf(`{
        server(${W}, label: "bank") { rules { effect } }
        account(workspace: "${other.id}", label: "bank") { rules { effect connection { __typename } } }
      }`),
    ).toEqual({
      server: { rules: [] },
      account: { rules: [{ effect: 'ALLOW', connection: { __typename: 'Account' } }] },
    });
  });

  test("an approval for somebody's personal server does not lead to the viewer's of that label", async () => {
    const url = upstream.url.replace('127.0.0.1', 'localhost');
    for (const person of [member, manager])
      await person.api('POST /servers', { label: 'mine', url, personal: true });
    await member.api('POST /servers/mine/discover');
    const id = await pendingId(await member.personalKey(), 'mine__pay');
    const ask = (person) =>
      dataOf(`{ approval(${W}, id: "${id}") { connection { label } } }`, {}, cookieOf(person));
    expect(await ask(member)).toEqual({ approval: { connection: { label: 'mine' } } });
    expect(await ask(manager)).toEqual({ approval: { connection: null } });
  });
});

describe('limits', () => {
  const nested = (levels) => `${'rules { connection { '.repeat(levels)} id ${'} } '.repeat(levels)}`;
  const doubling = times(
    40,
    (n) => `fragment f${n} on Agent { ${n < 39 ? `...f${n + 1} ...f${n + 1}` : 'id'} }`,
  ).join(' ');

  test.each([
    ['depth', nested(5), '', /deeper than 10/],
    ['depth through a fragment', '...deep', `fragment deep on Agent { ${nested(5)} }`, /deeper than 10/],
    [
      'cost of relations',
      nested(4).replace(
        'id',
        'id name label enabled personal description createdAt rules: __typename availability defaultEffect',
      ),
      '',
      /costs \d+/,
    ],
    ['aliases', times(51, (n) => `a${n}: id`), '', /50 aliases/],
    ['repeats', times(21, () => 'id'), '', /20 times/],
    ['fragments that double', '...f0', doubling, /20 times|1000 selections/],
    ['fragments in a cycle', '...a', 'fragment a on Agent { ...a }', /within itself/],
    ['length', `id # ${'x'.repeat(65_536)}\n`, '', /65536 characters/],
    ['tokens', times(5000, () => 'id').join(' '), '', /5000 tokens/],
  ])('%s: nothing runs', async (_, selection, fragments, message) => {
    const { status, body } = await post(
      `mutation { createAgent(${W}, input: { name: "costly" }) { ${selection} } } ${fragments}`,
    );
    expect([status >= 400, body]).toEqual([
      true,
      { errors: [expect.objectContaining({ message: expect.stringMatching(message) })] },
    ]);
    expect((await workspace.request('GET /agents/costly')).status).toBe(404);
  });

  test('the cost follows `limit`, also in a variable, and counts each alias', async () => {
    const list = (limit) =>
      `servers(${W}, limit: ${limit}) { items { rules { id target effect when agent group } } }`;
    const twice = (more = '') => `query ($n: Int = 1000) { a: ${list('$n')} b: ${list('$n')} ${more} }`;
    await dataOf(`{ ${list(1000)} }`);
    await dataOf(twice(), { n: 100 });
    for (const query of [
      twice(),
      twice(`c: ${list(-100_000)}`),
      `{ ${times(5, (n) => `a${n}: __schema { types { name } }`)} }`,
    ]) {
      const answer = await post(query);
      expect([answer.status, codesOf(answer)]).toEqual([413, ['request_too_large']]);
    }
  });

  test('relations that are longer than assumed cannot make an endless answer', async () => {
    const own = await TestWorkspace.create();
    await own.api('POST /servers', { label: 'busy', url: upstream.url, description: 'x'.repeat(2000) });
    await Promise.all(
      times(30, (n) => own.api('POST /rules', { connection: 'busy', target: `tool:t${n}`, effect: 'block' })),
    );
    const answer = await post(`{ server(workspace: "${own.id}", label: "busy") { ${nested(4)} } }`);
    expect(new Set(codesOf(answer))).toEqual(new Set(['request_too_large']));
    expect(answer.body.errors[0].message).toContain('200000 values');

    const long = nested(3).replace('id', 'a: description b: description');
    expect((await post(`{ server(workspace: "${own.id}", label: "busy") { ${long} } }`)).body).toMatchObject({
      data: null,
      errors: [{ message: expect.stringContaining('67108864 characters') }],
    });
  });
});

describe('subscriptions', () => {
  const opened = [];
  const open = async (options) => opened[opened.push(await SocketClient.open(options)) - 1];
  const eventsOf = (messages) => messages().flatMap(({ payload }) => Object.values(payload?.data ?? {}));
  afterEach(() => opened.splice(0).forEach(({ socket }) => socket.terminate()));

  /** The protocol does not confirm a subscription, so something is made to happen until each has heard of it. */
  const untilHeard = (cause, ...subscriptions) =>
    until(async () => {
      await cause();
      return subscriptions.every((messages) => eventsOf(messages).length > 0);
    });

  test('approvals reach managers and the person whom they are for, with their arguments', async () => {
    const query = `subscription { approvalDecided(${W}) { callId status approval { arguments connection { label } } } }`;
    const [ofManager, ofMember] = await Promise.all(
      [manager, member].map(async (person) => (await open({ headers: cookieOf(person) })).subscribe(query)),
    );
    const requested = opened[0].subscribe(`subscription { approvalRequested(${W}) { callId tool } }`);
    let serial = 0;
    const deny = async (key) => {
      const args = { n: ++serial };
      const callId = await pendingId(key, 'bank__pay', args);
      await workspace.api(`POST /approvals/${callId}/decision`, { decision: 'deny' });
      return { callId, status: 'DENIED', approval: { arguments: JSON.stringify(args) } };
    };
    const [ownKey, agent] = [await member.personalKey(), await workspace.addAgent(['bank'])];
    await untilHeard(() => deny(ownKey), ofManager, ofMember, requested);

    const heard = (messages, { callId }) =>
      until(() => eventsOf(messages).find((event) => event.callId === callId));
    const foreign = await deny(agent.key);
    expect(await heard(ofManager, foreign)).toMatchObject({
      ...foreign,
      approval: { ...foreign.approval, connection: { label: 'bank' } },
    });
    const own = await deny(ownKey);
    expect(await heard(requested, own)).toEqual({ callId: own.callId, tool: 'pay' });
    expect(await heard(ofMember, own)).toEqual({ ...own, approval: { ...own.approval, connection: null } });
    expect(eventsOf(ofMember).map(({ callId }) => callId)).not.toContain(foreign.callId);
  });

  test('the end of a stored call is heard, with its status', async () => {
    const finished = (await open({ headers: cookieOf(manager) })).subscribe(
      `subscription { callFinished(${W}) { callId tool status } }`,
    );
    const { key } = await workspace.addAgent(['bank']);
    const approved = [];
    const approve = async () => {
      const callId = await pendingId(key, 'bank__pay', { n: approved.length });
      approved.push(callId);
      await workspace.api(`POST /approvals/${callId}/decision`, { decision: 'approve' });
    };
    const own = () => finished().filter(({ payload }) => approved.includes(payload.data.callFinished.callId));
    await untilHeard(approve, own);
    expect(eventsOf(own)[0]).toMatchObject({ tool: 'pay', status: 'completed' });
  });

  test("a catalogue's change reaches the library's own client, until its key is revoked", async () => {
    const tools = { first: () => '' };
    await workspace.addServer('growing', (await ScriptedUpstream.start({ tools })).url);
    const { id, key } = await workspace.api('POST /keys', { kind: 'management' });
    const client = createClient({
      url: graphqlUrl().replace('http', 'ws'),
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${key}` },
      retryAttempts: 1,
      retryWait: async () => {},
    });
    const payloads = [];
    const ended = (async () => {
      const query = `subscription { toolCatalogChanged(${W}) { label server { label } } }`;
      for await (const payload of client.iterate({ query })) payloads.push({ payload });
    })().catch(({ code }) => code);
    await untilHeard(
      async () => {
        tools[`tool${Object.keys(tools).length}`] = () => '';
        await workspace.api('POST /servers/growing/discover');
      },
      () => payloads.filter(({ payload }) => payload.data.toolCatalogChanged.label === 'growing'),
    );
    expect(eventsOf(() => payloads)).toContainEqual({ label: 'growing', server: { label: 'growing' } });
    await workspace.api(`DELETE /keys/${id}`);
    // The client comes back by itself, and is then refused.
    expect(await ended).toBe(4403);
  });

  test('a stranger, a foreign workspace, a mutation and a deep selection are refused', async () => {
    expect((await open({})).closeCode).toBe(4403);
    expect((await open({ payload: { authorization: 'Bearer tg_unknown' } })).closeCode).toBe(4403);
    const client = await open({ headers: cookieOf(manager) });
    const deep = `server { ${'rules { connection { '.repeat(5)} id ${'} } '.repeat(5)} }`;
    for (const [query, code] of [
      ['subscription { approvalRequested(workspace: "default") { id } }', 'not_found'],
      ['mutation { signOut }', 'invalid_request'],
      [`subscription { toolCatalogChanged(${W}) { ${deep} } }`, 'request_too_large'],
    ]) {
      const messages = client.subscribe(query);
      const { payload } = await until(() => messages()[0]);
      expect(payload.errors ?? payload).toMatchObject([{ extensions: { code } }]);
    }
  });

  test('a key has 20 subscriptions on all its sockets, and gets back those that it ends', async () => {
    const { key } = await workspace.api('POST /keys', { kind: 'management' });
    const [first, second] = await Promise.all(
      times(2, () => open({ headers: { authorization: `Bearer ${key}` } })),
    );
    // One for a foreign workspace ends at once, with `not_found` if there was a place for it.
    const refusalOf = async (client) => {
      const messages = client.subscribe('subscription { approvalRequested(workspace: "default") { id } }');
      return (await until(() => messages()[0])).payload.errors[0].extensions.code;
    };
    const fill = (count) =>
      times(count, () => first.subscribe(`subscription { approvalRequested(${W}) { id } }`));
    fill(19);
    expect(await refusalOf(first)).toBe('not_found');
    fill(1);
    expect([await refusalOf(first), await refusalOf(second)]).toEqual(['rate_limited', 'rate_limited']);
    first.send({ id: '1', type: 'complete' });
    await until(async () => (await refusalOf(second)) === 'not_found');
    fill(1);
    expect(await refusalOf(first)).toBe('rate_limited');
    first.socket.terminate();
    await until(async () => (await refusalOf(second)) === 'not_found');
  });
});
