import { randomUUID } from 'node:crypto';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import pg from 'pg';
import { streams, subjects } from '#contracts/subjects';
import { connectNats } from '#testing/inspection';
import { requestJson } from '#testing/request-json';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import { cliOf, environmentOf, start } from './cli/cli-runner.js';
import { accessibilityFaults, ConsoleBrowser } from './console/console-browser.js';

const MIB = 1024 * 1024;

// These hold up the audit service, so they have a stack of their own. With this budget it holds 4 MiB of messages.
let stack, nats, loud, quiet, locker;
beforeAll(async () => {
  stack = await startTestStack({ env: { TOOLGATE_MEMORY_BUDGET_BYTES: String(64 * MIB) } });
  nats = await connectNats(stack.internals.natsUrl);
}, 120_000);
afterAll(async () => {
  await nats.close();
  await stack.stop();
});

beforeEach(async () => {
  [loud, quiet] = await Promise.all([TestWorkspace.create(stack), TestWorkspace.create(stack)]);
  locker = new pg.Client(stack.internals.databaseUrl);
  await locker.connect();
});
afterEach(async () => {
  await locker.end();
  await loud.sql('ALTER TABLE audit.activity DROP CONSTRAINT IF EXISTS refused');
  await until(async () => !(await loud.api('GET /audit')).incomplete);
});

/** From now on, none of the loud workspace's records can be stored. */
async function lockChain() {
  await until(async () => !(await loud.api('GET /audit')).incomplete);
  await locker.query('BEGIN');
  await locker.query('SELECT FROM audit.chains WHERE workspace = $1 FOR UPDATE', [loud.id]);
}

const recordOf = ({ id: workspace }, more) => ({
  ...{ id: randomUUID(), kind: 'call', phase: 'whole', time: new Date().toISOString(), outcome: 'refused' },
  ...{ workspace, ...more },
});
const publish = (...records) => jetstream(nats).publish(subjects.audit, JSON.stringify(records));

/** Each message has 200 records and about an eighth of a mebibyte. */
async function flood(messages) {
  for (let count = 0; count < messages; count++)
    await publish(
      ...Array.from({ length: 200 }, () => recordOf(loud, { tool: 'x'.repeat(480), status: count })),
    );
}

test("a workspace's records are stored, and its search is complete, while another's wait before them", async () => {
  await lockChain();
  await flood(16);
  await publish(recordOf(loud), recordOf(quiet, { tool: 'mine' }), null, { workspace: quiet.id });
  expect(await quiet.api('GET /audit?kind=call')).toMatchObject({
    items: [{ tool: 'mine' }],
    incomplete: false,
  });
  expect(await loud.api('GET /audit?kind=call')).toMatchObject({ items: [], incomplete: true });
});

test('of a long backlog only a bounded part is held, every search says so, and all of it is stored in order', async () => {
  await lockChain();
  await flood(80);
  await publish(recordOf(quiet));
  expect(await quiet.api('GET /audit?kind=call')).toMatchObject({ items: [], incomplete: true });
  const { consumers } = await jetstreamManager(nats);
  expect((await consumers.info(streams.audit, 'audit')).num_ack_pending).toBeLessThanOrEqual(32);

  await locker.query('COMMIT');
  await until(async () => !(await loud.api('GET /audit')).incomplete);
  expect(await quiet.audit()).toHaveLength(1);
  const stored = await loud.sql(
    `SELECT body::json->'status' AS message FROM audit.records WHERE workspace = $1 AND kind = 'call' ORDER BY sequence`,
    [loud.id],
  );
  expect(stored.map(({ message }) => message)).toEqual(
    Array.from({ length: 16_000 }, (_, at) => Math.floor(at / 200)),
  );
});

test('REST, GraphQL and the command line say when records may be missing, and only then', async () => {
  const query = `query ($workspace: String!) {
    audit(workspace: $workspace) { incomplete }
    activity(workspace: $workspace) { incomplete }
  }`;
  const saysSo = async () => {
    const graphql = { query, variables: { workspace: loud.id } };
    const { data } = (await requestJson(`${stack.adminUrl}/graphql`, stack.adminKey, 'POST', graphql)).body;
    const exportUrl = `${stack.adminUrl}/api/v1/workspaces/${loud.id}/audit/export`;
    const said = [
      data.audit.incomplete,
      data.activity.incomplete,
      (await loud.api('POST /policy/simulate', {})).incomplete,
    ];
    for (const format of ['jsonl', 'csv']) {
      const response = await fetch(`${exportUrl}?format=${format}`, {
        headers: { authorization: `Bearer ${stack.adminKey}` },
      });
      await response.text();
      said.push(response.headers.has('toolgate-incomplete'));
      said.push(response.headers.get('content-disposition').includes(`.incomplete.${format}`));
    }
    for (const command of ['audit list', 'audit export --format csv'])
      said.push(/may be missing/.test((await cliOf(loud).run(command)).stderr));
    return said;
  };
  expect(await saysSo()).toEqual(Array(9).fill(false));
  // An export signs the chain, so here it is not locked, and storing fails instead.
  await loud.sql(
    `ALTER TABLE audit.activity ADD CONSTRAINT refused CHECK (workspace <> '${loud.id}') NOT VALID`,
  );
  await flood(16);
  expect(await saysSo()).toEqual(Array(9).fill(true));

  const tail = start('audit tail', { env: environmentOf(loud) });
  await until(() => /may be missing/.test(tail.seen.stderr));
  tail.closeOutput();
  await tail.ended;
});

test('the console says so until the log has caught up', async () => {
  const admin = await loud.invite('admin');
  await loud.addServer('a', (await ScriptedUpstream.start()).url);
  await (await loud.client(['a'])).text('a__echo');
  await lockChain();
  await flood(16);
  const browser = await ConsoleBrowser.launch();
  try {
    let notice;
    for (const place of ['', '/audit']) {
      const page = await browser.openAs(admin, place);
      notice = page.getByText('Recent records may be missing');
      await notice.waitFor();
      expect(await accessibilityFaults(page)).toEqual([]);
    }
    await locker.query('COMMIT');
    await notice.waitFor({ state: 'detached' });
    expect(await browser.closePages()).toEqual([]);
  } finally {
    await browser.close();
  }
}, 120_000);

test('a payload is not shown while its reading cannot be recorded', async () => {
  const record = recordOf(quiet, { arguments: '{"pin":"4711"}' });
  await publish(record);
  const read = () => quiet.request(`GET /audit/${record.id}/payload`);
  expect((await read()).text).toContain('4711');
  const manager = await jetstreamManager(nats);
  await manager.streams.update(streams.audit, { max_msg_size: 10 });
  const { status, text } = await read().finally(() =>
    manager.streams.update(streams.audit, { max_msg_size: -1 }),
  );
  expect([status, text.includes('4711')]).toEqual([503, false]);
  await until(async () => (await read()).status === 200);
});
