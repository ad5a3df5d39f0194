import { parseClientFile } from './client-file.js';
import { authOfHeaders } from './header-auth.js';
import { planImport } from './import-plan.js';
import { fill, placeholdersOf } from './placeholders.js';

const URL = 'https://a.example/mcp';

/** Each entry's plan, with every placeholder filled in as its name between « and ». */
function plan(content, file = 'f.json') {
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  const { entries, inputs } = parseClientFile(file, text);
  const items = planImport(entries, { urls: new Map(), edgeUrl: 'http://127.0.0.1:8081' });
  return items.map(({ server, ...item }) => {
    if (!server) return item;
    const { url, headers, oauth } = fill(server, inputs, ({ name, fallback }) => fallback ?? `«${name}»`);
    const asked = placeholdersOf(server, inputs).map(({ name }) => name);
    const { tools, isDisabled } = server;
    return { ...item, sent: { url, ...Object.fromEntries(headers) }, oauth, asked, tools, isDisabled };
  }) as Record<string, unknown>[];
}
const planOne = (entry) => plan({ mcpServers: { a: entry } })[0];

describe('formats', () => {
  const entry = { url: URL, headers: { K: 'v' } };
  const remote = ['mcp-remote', URL, '--header', 'K:${V}'];
  const env = { V: 'v' };

  test.each([
    ['a bare map', { a: { type: 'http', ...entry } }],
    ['a bare map with remarks', { $schema: 'x', _comment: 'y', a: entry }],
    ['opencode', { model: 'x', mcp: { a: { type: 'remote', ...entry, oauth: false } } }],
    ['opencode with mcp-remote', { mcp: { a: { command: ['npx', ...remote], environment: env } } }],
    ['Zed', { theme: 'x', context_servers: { a: entry } }],
    ['an older Zed', { context_servers: { a: { command: { path: 'npx', args: remote, env } } } }],
    ['Amp', { 'amp.mcpServers': { a: entry } }],
    ['Continue', { mcpServers: [{ name: 'a', url: URL, requestOptions: { headers: { K: 'v' } } }] }],
  ])('%s', (_title, content) => {
    expect(plan(content)).toMatchObject([
      { action: 'add', label: 'a', notes: [], sent: { url: URL, K: 'v' } },
    ]);
  });

  test.each(['mcp', 'servers', 'projects', 'extensions'])('a server may be named %s', (name) => {
    for (const content of [{ [name]: entry }, { mcp: { [name]: entry } }])
      expect(plan(content)).toMatchObject([{ action: 'add', name }]);
  });

  test.each([
    { name: 'a package', repository: { type: 'git', url: URL } },
    { compilerOptions: { strict: true } },
  ])('%j is no bare map', (content) => {
    expect(() => plan(content)).toThrow("no MCP client's configuration");
  });

  test.each(['config.toml', 'config.toml.bak', '/dev/stdin'])('Codex, as %s', (file) => {
    const text = `model = "x"
[projects."/work/docs"]
trust_level = "trusted"

[mcp_servers.docs] # ours
url = "${URL}"
bearer_token_env_var = "DOCS_TOKEN"
http_headers = { X-Region = "eu", x-key = "overridden" }
enabled_tools = ["search", "drop"]
disabled_tools = ["drop"]

[mcp_servers.docs.env_http_headers]
X-Key = "DOCS_KEY"

[mcp_servers.docs.tools.search]
approval_mode = "prompt"

[mcp_servers."my app"]
url = '${URL}/app'
enabled = false
scopes = ["a", "b"]
oauth.client_id = "id"

[mcp_servers]
files = { command = "npx", args = ["server-filesystem"] }
`;
    const [docs, app, files] = plan(text, file);
    expect(docs).toMatchObject({ line: 5, tools: { only: ['search', 'drop'], without: ['drop'] } });
    expect(docs.sent).toEqual({
      url: URL,
      Authorization: 'Bearer «DOCS_TOKEN»',
      'X-Region': 'eu',
      'X-Key': '«DOCS_KEY»',
    });
    expect(docs.notes).toContain('Not taken over: the settings of single tools.');
    expect(app).toMatchObject({ line: 18, isDisabled: true, oauth: { clientId: 'id', scope: 'a b' } });
    expect(files).toMatchObject({ line: 25, action: 'skip' });
  });

  test('no-break spaces are spaces, and a name in a list may have spaces around it', () => {
    const toml = `[mcp_servers.a]\nurl = "${URL}"\nhttp_headers.K = "Bearer v"`.replaceAll(' ', '\u00a0');
    expect(plan(toml, 'f.toml')).toMatchObject([{ sent: { K: 'Bearer v' } }]);
    const settings = { mcp: { excluded: [' A '] }, permissions: { deny: [' mcp__a__drop '] } };
    expect(plan({ mcpServers: { a: entry }, ...settings })).toMatchObject([
      { isDisabled: true, tools: { without: ['drop'] } },
    ]);
  });

  test('Goose', () => {
    const text = `GOOSE_MODEL: x
extensions:
  developer: { type: builtin, enabled: true }
  docs:
    type: streamable_http
    uri: ${URL}
    enabled: false
    envs: { TEAM: 007 }
    headers: { Authorization: "Bearer $TOKEN", X-Team: "\${TEAM}" }
    available_tools: []
`;
    expect(plan(text, 'config.yaml')).toMatchObject([
      { line: 3, action: 'skip' },
      {
        line: 4,
        isDisabled: true,
        sent: { url: URL, Authorization: 'Bearer «TOKEN»', 'X-Team': '007' },
        tools: { only: null },
      },
    ]);
  });

  test("Continue's YAML", () => {
    const text = `mcpServers:\n  - uses: some/block\n  - name: Docs\n    url: ${URL}\n    apiKey: \${{ secrets.KEY }}`;
    expect(plan(text, 'config.yaml')).toMatchObject([
      { line: 2, action: 'skip' },
      { line: 3, label: 'docs', sent: { Authorization: 'Bearer «KEY»' } },
    ]);
  });

  test.each([
    ['f.toml', '[mcp_servers.a]\nbearer_token = hunter2', 'f.toml:2: this is not valid TOML'],
    ['f.json', '\n```json\n{"hunter2": {}}\n```', 'f.json:2: remove the Markdown fence'],
    ['f.toml', '\n', 'f.toml:1: the file is empty'],
    ['f.yaml', 'mcpServers:\n  a: b: hunter2', 'f.yaml:2: this is not valid YAML'],
  ])('a fault in %s has its line, which is not quoted', (file, text, message) => {
    expect(() => plan(text, file)).toThrow(message);
    expect(() => plan(text, file)).not.toThrow('hunter2');
  });

  test.each([
    [{ http_headers_helper: 'get-token' }, 'from a command'],
    [{ bearer_token_env_var: 'ghp_hunter2abcDEF0123456789xyz' }, 'name of a variable'],
    [{ env_http_headers: { Authorization: 'Bearer hunter2' } }, 'name of a variable'],
  ])('skips %j', (fields, reason) => {
    const item = planOne({ url: URL, ...fields });
    expect(item).toMatchObject({ action: 'skip', notes: [expect.stringContaining(reason)] });
    expect(JSON.stringify(item)).not.toContain('hunter2');
  });

  test.each([
    [{ oauth: {} }, { type: 'oauth' }],
    [{ oauth: {}, headers: { 'X-MCP-Toolsets': 'issues' } }, { type: 'oauth' }],
    [{ oauth: { clientId: '{env:ID}', scope: 'a b' } }, { type: 'oauth', clientId: '«ID»', scope: 'a b' }],
    [{ oauth: { enabled: false, clientId: 'id' } }, undefined],
    [{ scopes: ['a'], bearer_token_env_var: 'TOKEN' }, undefined],
  ])('the sign-in of %j', (fields, oauth) => expect(planOne({ url: URL, ...fields }).oauth).toEqual(oauth));
});

describe('tools that settings beside the entries leave out', () => {
  const all = { only: null, without: [], patterns: [] };

  test.each([
    [{ tools: { bash: false, 'other_*': false } }, all],
    [
      { tools: { my_db_drop: false, 'my_db_del*': false } },
      { ...all, without: ['drop'], patterns: ['del*'] },
    ],
    [{ tools: { 'my*': false } }, { only: [] }],
    [{ tools: { 'my.db': false } }, { only: [] }],
    [{ permission: 'deny' }, { only: [] }],
    [{ permission: { '*': 'deny', my_db_read: 'allow', my_db_ask: 'ask' } }, { only: ['read', 'ask'] }],
    [{ permission: { '*': 'deny', 'my_db_*': 'allow' } }, all],
    [{ permission: { my_db_read: 'allow', 'my_d?_*': { '*': 'deny' } } }, { only: [] }],
    [{ permission: { '*_drop': 'deny' } }, { without: ['drop'], patterns: ['*_drop'] }],
  ])('opencode: %j', (settings, tools) => {
    expect(plan({ mcp: { 'my.db': { type: 'remote', url: URL } }, ...settings })).toMatchObject([{ tools }]);
  });

  test('Amp', () => {
    const disabled = ['builtin:*', 'wipe', 'mcp__a__drop', 'mcp__b__*'];
    expect(plan({ 'amp.mcpServers': { a: { url: URL } }, 'amp.tools.disable': disabled })).toMatchObject([
      { tools: { ...all, without: ['wipe', 'drop'] } },
    ]);
  });
});

describe('placeholders', () => {
  test.each([
    ['$TOKEN', 'TOKEN'],
    ['$my_token', 'my_token'],
    ['${TOKEN}', 'TOKEN'],
    ['${TOKEN:-$OTHER}', 'TOKEN'],
    ['${TOKEN:-your-token-here}', 'TOKEN'],
    ['${TOKEN:?is needed}', 'TOKEN'],
    ['${env:TOKEN}', 'TOKEN'],
    ['${input:token}', 'token'],
    ['${file:~/token}', 'file:~/token'],
    ['${{ secrets.TOKEN }}', 'TOKEN'],
    ['{{TOKEN}}', 'TOKEN'],
    ['{env:TOKEN}', 'TOKEN'],
    ['{file:~/.secrets/token}', 'file:~/.secrets/token'],
    ['$env:TOKEN', 'TOKEN'],
    ['%ACCESS_TOKEN%', 'ACCESS_TOKEN'],
    ['$(echo hunter2 | base64)', 'SECRET'],
    ['op://vault/item/field', 'SECRET'],
    ['<YOUR_TOKEN>', 'YOUR_TOKEN'],
    ['<your api key>', 'your api key'],
    ['<ghp_hunter2abcDEF0123456789xyz>', 'SECRET'],
    ['{token}', 'token'],
    ['[YOUR_TOKEN]', 'YOUR_TOKEN'],
    ['YOUR_GITHUB_PAT', 'YOUR_GITHUB_PAT'],
    ['sk-your-api-key', 'sk-your-api-key'],
    ['PASTE_TOKEN_HERE', 'PASTE_TOKEN_HERE'],
    ['REPLACE_ME', 'REPLACE_ME'],
    ['ghp_xxxxxxxxxxxx', 'SECRET'],
    ['sk-...', 'SECRET'],
  ])('%s is asked for', (text, name) => {
    expect(planOne({ url: `${URL}?key=${text}&a=b` }).sent).toEqual({ url: `${URL}?key=«${name}»&a=b` });
    expect(planOne({ url: URL, headers: { Authorization: `Bearer ${text}` } }).sent).toEqual({
      url: URL,
      Authorization: `Bearer «${name}»`,
    });
  });

  test.each([
    'pa$$word',
    'ab$CD9',
    '$2b$10$N9qo8uLOickgx2ZMRZoMye',
    '$aact_prod_000MzkwODA2MWY2OGM3MWRlMDU2NWM3MzJl',
    'caf%C3%A9s%20%E2%80%94%2F',
    '{"team":"a"}',
    '{ABCDEF12-3456-7890-ABCD-EF1234567890}',
    'Me <me@a.example>',
    'know-your-customer',
    'eyJhbGciOi.xxxxAb9.c-d_e',
  ])('%s is taken as it stands', (text) => {
    const url = `${URL}/$metadata?$top=1&q=${text}`;
    expect(planOne({ url, headers: { K: text } }).sent).toEqual({ url, K: text });
  });

  test.each(['$BASE_URL/mcp', '{env:URL}', 'https://<your-team>.example/mcp', 'http://localhost:%PORT%/mcp'])(
    'the address may be %s',
    (url) => expect(planOne({ url })).toMatchObject({ action: 'add', asked: [expect.any(String)] }),
  );

  test('an empty default leaves no token', () => {
    const { sent } = planOne({ url: URL, headers: { Authorization: 'Bearer ${TOKEN:-}' } });
    expect(authOfHeaders({ Authorization: sent['Authorization'] })).toEqual({ type: 'none' });
  });

  test("mcp-remote's own environment fills them, and may hold one itself", () => {
    const args = ['mcp-remote', URL, '--header', 'A:%ONE%', '--header', 'B:${TWO}'];
    const entry = { command: 'npx', args, env: { ONE: '1', TWO: 'Bearer <token>' } };
    expect(planOne(entry).sent).toEqual({ url: URL, A: '1', B: 'Bearer «token»' });
  });

  test.each([
    [{ headers: { 'X-Id': 'op://a/b/id', 'X-Secret': 'op://a/b/secret' } }, ['X-Id', 'X-Secret']],
    [{ oauth: { clientId: 'xxxx', clientSecret: 'xxxx' } }, ['clientId', 'clientSecret']],
    [{ url: `${URL}?a=REPLACE_ME&b=REPLACE_ME`, headers: { K: '***' } }, ['url', 'url.2', 'SECRET']],
    [{ headers: { A: '<token>', B: '<token>' } }, ['token', 'token']],
  ])('blanks that do not say what they are for are not one value: %j', (fields, asked) =>
    expect(planOne({ url: URL, ...fields }).asked).toEqual(asked),
  );

  test("servers share a variable, but never a blank: one's token must not go to another", () => {
    const entry = { url: URL, headers: { A: '<token>', B: '$SHARED' } };
    expect(plan({ one: entry, two: entry }).map(({ asked }) => asked)).toEqual([
      ['one.token', 'SHARED'],
      ['two.token', 'SHARED'],
    ]);
  });
});
