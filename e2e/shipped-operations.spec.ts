import { gmail as gmailClient } from '@googleapis/gmail';
import { Octokit } from '@octokit/rest';
import { WebClient } from '@slack/web-api';
import { exposedName } from '#contracts/names';
import { ProviderMock } from '#testing/provider-mock';
import { TestWorkspace } from '#testing/test-workspace';

let workspace, api;

beforeEach(async () => {
  [workspace, api] = [await TestWorkspace.create(), await ProviderMock.start()];
});

/** What a server reads in a request, however it is spelled. */
function meaningOf({ method, url, headers, body }) {
  const { pathname, searchParams } = new URL(url, api.origin);
  const fieldsOf = (pairs) => [...pairs].sort(([one], [other]) => one.localeCompare(other));
  const type = body.length > 0 ? headers['content-type'].split(';')[0] : undefined;
  const read = {
    'application/json': () => JSON.parse(body),
    'application/x-www-form-urlencoded': () => fieldsOf(new URLSearchParams(body.toString())),
  }[type];
  return {
    method,
    path: decodeURIComponent(pathname),
    query: fieldsOf(searchParams),
    type,
    body: read?.() ?? body,
  };
}

/** Each case is an operation's id, its tool's arguments, and the same call by the vendor's SDK, straight to the mock. */
async function expectSameRequests(provider, cases) {
  const client = await workspace.connect((await api.addAccount(workspace, provider)).key);
  for (const [id, args, callSdk] of cases) {
    const { result } = await client.call(exposedName(provider, id), args);
    expect(result.content[0].text).toMatch(/^HTTP 200/);
    await callSdk(args);
    const [ours, theirs] = api.seen.splice(0).map(meaningOf);
    expect(ours).toEqual(theirs);
  }
}

test('typed calls of GitHub are the requests of @octokit/rest', async () => {
  const { issues, repos, search } = new Octokit({ baseUrl: api.origin, auth: api.token, log: { warn() {} } })
    .rest;
  const flat =
    (call) =>
    ({ body, ...rest }) =>
      call({ ...rest, ...body });
  const repository = { owner: 'acme', repo: 'app' };
  const bytes = Buffer.from([0, 255, 13, 10]);

  await expectSameRequests('github', [
    [
      'issues/list-for-repo',
      { ...repository, state: 'all', labels: 'a b,c', per_page: 5 },
      issues.listForRepo,
    ],
    [
      'issues/create',
      { ...repository, body: { title: 'Grüße', body: 'a & b', labels: ['bug'] } },
      flat(issues.create),
    ],
    ['issues/remove-label', { ...repository, issue_number: 7, name: 'needs: review' }, issues.removeLabel],
    ['repos/get-content', { ...repository, path: 'docs/a b.md', ref: 'fix/1' }, repos.getContent],
    ['search/repos', { q: 'topic:a&b stars:>10', sort: 'stars' }, search.repos],
    // The operation names GitHub's host for uploads, which a copy of the provider does not have.
    [
      'repos/upload-release-asset',
      { ...repository, release_id: 7, name: 'a.bin', body: bytes.toString('base64') },
      ({ body: _body, ...rest }) =>
        repos.uploadReleaseAsset({
          ...rest,
          data: bytes,
          baseUrl: api.origin,
          headers: { 'content-type': 'application/octet-stream' },
        }),
    ],
  ]);
});

test('typed calls of Gmail are the requests of @googleapis/gmail', async () => {
  const { users } = gmailClient({ version: 'v1', headers: { authorization: `Bearer ${api.token}` } });
  const options = { rootUrl: `${api.origin}/`, noProxy: ['127.0.0.1'] };
  const same = (resource, method, args) => [
    `gmail.users.${resource}.${method}`,
    { userId: 'me', ...args },
    ({ body, ...rest }) => users[resource][method]({ ...rest, requestBody: body }, options),
  ];

  await expectSameRequests('gmail', [
    same('messages', 'list', { q: 'from:a+b@example.com é', labelIds: ['INBOX', 'UNREAD'], maxResults: 5 }),
    same('messages', 'get', {
      id: '1a',
      format: 'metadata',
      metadataHeaders: ['To', 'From'],
      fields: 'id,payload',
    }),
    same('messages', 'send', { body: { raw: 'VG86IGE-_w', threadId: '1' } }),
    same('labels', 'create', { body: { name: 'Later', color: { textColor: '#000000' } } }),
    same('drafts', 'delete', { userId: 'ann@example.com', id: 'r-1' }),
  ]);
});

test('typed calls of Slack are the requests of @slack/web-api', async () => {
  const slack = new WebClient(api.token, { slackApiUrl: `${api.origin}/api/`, retryConfig: { retries: 0 } });
  const same = (id, body) => [id, { body }, () => slack.apiCall(id, body)];
  const blocks = [{ type: 'section', text: { type: 'mrkdwn', text: '*a* & b' } }];

  await expectSameRequests('slack', [
    same('chat.postMessage', { channel: 'C1', text: 'Grüße & more', blocks, unfurl_links: false }),
    same('conversations.history', { channel: 'C1', limit: 5, oldest: '1.5', inclusive: true }),
    same('views.publish', { user_id: 'U1', view: { type: 'home', blocks } }),
    same('files.completeUploadExternal', { files: [{ id: 'F1', title: 'a' }], channel_id: 'C1' }),
  ]);
});
