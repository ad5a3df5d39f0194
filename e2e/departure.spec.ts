import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

// What happens between a call's decision and its first byte. The upstream holds its handshake to make that last.
let workspace, upstream, agent, handshake, finish;
beforeEach(async () => {
  workspace = await TestWorkspace.create();
  [handshake, finish] = [undefined, Promise.withResolvers()];
  upstream = await ScriptedUpstream.start({
    tools: { pay: () => 'paid', slow: () => finish.promise },
    intercept: async ({ message }) => void (message?.method === 'initialize' && (await handshake?.promise)),
  });
  await workspace.addServer('s', upstream.url);
  agent = await workspace.addAgent(['s']);
});

const overMcp = async (tool, signal) => (await workspace.connect(agent.key)).call(tool, {}, { signal });
const overV1 = (tool, signal, more) =>
  fetch(`${workspace.stack.edgeUrl}/v1/calls`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ tool, ...more }),
    signal,
  });
const outcomes = async () => (await workspace.audit('kind=call&connection=s')).map(({ outcome }) => outcome);

/** Resolves when the call waits for the handshake. */
async function stall(call) {
  handshake = Promise.withResolvers();
  const before = upstream.requests('initialize').length;
  const answer = call().catch(() => undefined);
  await until(() => upstream.requests('initialize').length > before);
  return { answer };
}

describe.each([
  ['a 2025 client', overMcp],
  ['/v1', overV1],
])('a call by %s', (_name, call) => {
  test('is not started once its caller has gone', async () => {
    const leaving = new AbortController();
    await stall(() => call('s__pay', leaving.signal));
    leaving.abort();
    await until(async () => (await outcomes()).join() === 'cancelled');
    handshake.resolve();
    await call('s__pay');
    expect(upstream.requests()).toHaveLength(1);
  });

  test('goes on if it is running when its caller goes', async () => {
    const leaving = new AbortController();
    const answer = call('s__slow', leaving.signal).catch(() => undefined);
    await until(() => upstream.requests().length > 0);
    leaving.abort();
    await answer;
    await call('s__pay');
    finish.resolve('done');
    await until(async () => (await outcomes()).join() === 'success,success');
    expect(upstream.requests('notifications/cancelled')).toEqual([]);
  });
});

test('a stored call goes on without its caller', async () => {
  const leaving = new AbortController();
  await stall(() => overV1('s__pay', leaving.signal, { idempotencyKey: 'once' }));
  leaving.abort();
  await outcomes();
  handshake.resolve();
  await until(async () => (await outcomes()).join() === 'success');
});

test.each([
  ['a block', () => workspace.api('POST /rules', { connection: 's', target: 'pay', effect: 'block' })],
  ['a revocation', () => workspace.api(`DELETE /keys/${agent.keyId}`)],
  ['a move', () => workspace.api('PATCH /servers/s', { url: `${upstream.url}/moved` })],
])('%s stops a call that has not left yet', async (_name, change) => {
  const { answer } = await stall(() => overV1('s__pay'));
  await change();
  handshake.resolve();
  expect((await (await answer).json()).error.ran).toBe('no');
  expect(upstream.requests()).toEqual([]);
});
