import { readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { runClient } from './client-runner.js';
import { LAUNCHES } from './launches.js';
import { PROGRAMS } from './programs.mjs';
import { startScriptedModel } from './scripted-model.js';
import { startWireTap } from './wire-tap.js';

const folders = JSON.parse(process.env.TOOLGATE_TEST_CLIENTS);
const MANUAL = readFileSync(path.join(packageRoot, 'docs/guides/clients.md'), 'utf8');
const LINK = /http:\/\/[\w.:]+\/workspaces\/[\w-]+\/approvals\/([\da-f-]{36})/;

async function startBank(workspace) {
  const tools = {
    balance: ({ name }) => `${name} has 12 coins`,
    pay: ({ name }) => `paid ${name}`,
    wipe: () => 'wiped',
  };
  const inputSchema = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] };
  const definitions = Object.keys(tools).map((name) => ({ name, description: name, inputSchema }));
  const bank = await ScriptedUpstream.start({
    tools,
    methods: { 'tools/list': () => ({ tools: definitions }) },
  });
  await workspace.addServer('bank', bank.url);
  for (const rule of [
    { target: 'wipe', effect: 'block' },
    { target: 'balance', effect: 'block', when: 'args.name == "eve"' },
    { target: 'pay', effect: 'review' },
  ])
    await workspace.api('POST /rules', { connection: 'bank', ...rule });
  return bank;
}

/** The person can approve only by the link that the model was shown. */
async function approveAndResume(workspace, pending) {
  const id = LINK.exec(pending)?.[1];
  if (!id) return undefined;
  await workspace.api(`POST /approvals/${id}/decision`, { decision: 'approve' });
  return ['resume_call', { id }];
}

async function converse(name, onPaying) {
  if (!folders[name]) throw new Error(`${name} could not be installed.`);
  const workspace = await TestWorkspace.create();
  const bank = await startBank(workspace);
  const tap = await startWireTap(workspace.stack.edgeUrl);
  const model = await startScriptedModel([
    () => ['balance', { name: 'ann' }],
    () => ['balance', { name: 'eve' }],
    () => (onPaying(), ['pay', { name: 'bob' }]),
    (results) => approveAndResume(workspace, results.at(-1)),
  ]);
  const { key } = await workspace.addAgent(['bank']);
  const run = await runClient(
    LAUNCHES[name]({ folder: folders[name], modelUrl: model.url, mcpUrl: `${tap.url}/mcp`, key }),
  );
  if (run.code !== 0) throw new Error(`${name} ended with ${run.code}:\n${run.output}`);
  return { bank, tap, model, run };
}

const conversations = {};
// The clients start one after another, and sit through their holds together.
beforeAll(async () => {
  for (const name of Object.keys(LAUNCHES)) {
    await new Promise((next) => {
      conversations[name] = converse(name, next);
      conversations[name].then(next, next);
    });
  }
});

describe.each(Object.keys(LAUNCHES))('%s', (name) => {
  let bank, tap, model, run;
  const sent = (tool) =>
    bank.requests().flatMap(({ message: { params } }) => (params.name === tool ? [params.arguments] : []));

  beforeAll(async () => ({ bank, tap, model, run } = await conversations[name]));

  test('lists the tools, without the one that is blocked', () =>
    expect(model.tools.flatMap((tool) => /bank_+(\w+)$/.exec(tool)?.[1] ?? []).sort()).toEqual([
      'balance',
      'pay',
    ]));

  test('calls a tool', () => expect(model.results[0]).toContain('ann has 12 coins'));

  test('tells the model of a blocked call, which the server never gets', () => {
    expect(model.results[1]).toMatch(/blocked/i);
    expect(sent('balance')).toEqual([{ name: 'ann' }]);
  });

  test('shows the model the link of a pending call, and runs it once it is approved', () => {
    expect(model.results[2]).toMatch(LINK);
    expect(model.results[3]).toContain('paid bob');
    expect(sent('pay')).toEqual([{ name: 'bob' }]);
  });

  test('has the version, revision and capabilities that the manual gives', () => {
    const { revision, capabilities } = tap.declared;
    const { npm, conda } = PROGRAMS[name];
    const [, program, version] = /(.+)[@=](.+)/.exec(npm?.[0] ?? conda);
    const row = MANUAL.split('\n').find((line) => line.includes(`\`${program}\` ${version}`));
    const takesTasks = capabilities.tasks ?? capabilities.extensions?.['io.modelcontextprotocol/tasks'];
    expect(row.split(/ *\| */).slice(3, 6)).toEqual([
      revision,
      ...[capabilities.elicitation?.url, takesTasks].map((isDeclared) => (isDeclared ? 'Yes' : 'No')),
    ]);
  });

  test('asks for no host but loopback', () => expect(run.strays).toEqual([]));
});
