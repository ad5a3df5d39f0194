import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { parse } from 'yaml';
import { metricDescriptions } from '#infrastructure/telemetry/metrics';
import { readLogs } from '#testing/inspection';
import { serveOnLoopback } from '#testing/loopback-server';
import { RawRequest } from '#testing/raw-request';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';

const [TOKEN, ARGUMENT] = ['the-token-of-the-upstream', 'a-private-argument'];
const exported = [];
let stack, workspace, upstream, key, silent;

beforeAll(async () => {
  const collector = await serveOnLoopback((request, response) =>
    json(request).then((body) => {
      exported.push(...body.resourceSpans);
      response.end('{}');
    }),
  );
  stack = await startTestStack({
    opsPorts: true,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      TOOLGATE_HOSTING: 'on',
      OTEL_BSP_SCHEDULE_DELAY: '100',
      TOOLGATE_MAX_ANONYMOUS_CONNECTIONS: '1',
    },
  });
  silent = [new RawRequest(stack.edgeUrl), new RawRequest(stack.edgeUrl)];
  [workspace, upstream] = [await TestWorkspace.create(stack), await ScriptedUpstream.start()];
  await workspace.addServer('a', upstream.url, { auth: { type: 'bearer', token: TOKEN } });
  ({ key } = await workspace.addAgent(['a']));
}, 120_000);
afterAll(() => stack.stop());

const spansOf = (traceId) =>
  exported.flatMap(({ resource, scopeSpans }) => {
    const service = resource.attributes.find((each) => each.key === 'service.name').value.stringValue;
    const spans = scopeSpans.flatMap((scope) => scope.spans).filter((span) => span.traceId === traceId);
    return spans.map((span) => ({ ...span, title: `${service}: ${span.name}` }));
  });
const scrape = async (service, path = '/metrics') =>
  fetch(`http://127.0.0.1:${stack.internals.serviceEnv[service].TOOLGATE_OPS_PORT}${path}`);

test('one trace leads from the client through the edge, NATS, the executor and Vault to the upstream, with nothing private', async () => {
  const [traceId, clientSpan] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
  const params = {
    name: 'a__echo',
    arguments: { message: ARGUMENT },
    _meta: { traceparent: `00-${traceId}-${clientSpan}-01` },
  };
  const client = await workspace.connect(key);
  // The first call also opens the upstream session.
  await client.call('a__echo');
  await client.request('tools/call', params);
  const spans = await until(() => spansOf(traceId).length >= 6 && spansOf(traceId));

  const parentOf = ({ parentSpanId }) =>
    parentSpanId === clientSpan ? 'client' : spans.find(({ spanId }) => spanId === parentSpanId).title;
  expect(Object.fromEntries(spans.map((span) => [span.title, parentOf(span)]))).toEqual({
    'toolgate-mcp-edge: tools/call a__echo': 'client',
    'toolgate-mcp-edge: send executor': 'toolgate-mcp-edge: tools/call a__echo',
    'toolgate-executor: process executor': 'toolgate-mcp-edge: send executor',
    'toolgate-executor: vault': 'toolgate-executor: process executor',
    'toolgate-executor: send audit': 'toolgate-executor: process executor',
    'toolgate-executor: tools/call echo': 'toolgate-executor: process executor',
  });
  const last = spans.find(({ name }) => name === 'tools/call echo');
  expect(upstream.requests().at(-1).message.params._meta.traceparent).toBe(`00-${traceId}-${last.spanId}-01`);
  expect(last.attributes).toEqual(
    expect.arrayContaining([{ key: 'gen_ai.tool.name', value: { stringValue: 'echo' } }]),
  );
  expect((await workspace.audit()).at(-1).traceId).toBe(traceId);
  for (const secret of [TOKEN, ARGUMENT, key]) expect(JSON.stringify(exported)).not.toContain(secret);
});

test('a failed call is logged with its trace id, and counted without its names', async () => {
  const gone = await ScriptedUpstream.start();
  await workspace.addServer('some-name', gone.url);
  await gone.stop();
  await (await workspace.client(['some-name'])).call('some-name__echo');
  const { traceId } = await until(async () =>
    (await workspace.audit('kind=call&connection=some-name')).find(({ code }) => code),
  );
  await until(() =>
    readLogs(stack)
      .split('\n')
      .some((line) => line.includes(traceId) && JSON.parse(line).connection === 'some-name'),
  );
  const metrics = await (await scrape('executor')).text();
  expect(metrics).toMatch(/^toolgate_calls_total\{.*code="upstream_unreachable"\} 1$/m);
  expect(metrics).not.toMatch(/some-name|test-[\da-f]{12}|echo/);
});

test('every service is ready, and the dashboard and alerts use only metrics that are served', async () => {
  await (await workspace.connect(key)).call('a__echo');
  await until(() => silent.some(({ isClosed }) => isClosed));
  await fetch(`${stack.edgeUrl}/mcp`, { method: 'POST' });
  await workspace.api('POST /servers', { label: 'crashing', command: 'false' });
  const discovery = workspace.request('POST /servers/crashing/discover').catch(() => undefined);
  await until(async () => (await (await scrape('runner')).text()).includes('reason="crashed"'));
  await discovery;
  const { services } = stack;
  for (const service of services) expect((await scrape(service, '/readyz')).status).toBe(200);
  const texts = await Promise.all(services.map(async (service) => (await scrape(service)).text()));
  const served = [...new Set(texts.join('\n').match(/^toolgate_\w+/gm))];
  for (const name of Object.keys(metricDescriptions))
    expect(served).toContainEqual(expect.stringMatching(`^${name}`));

  const read = (file) =>
    parse(readFileSync(new URL(`../deploy/observability/${file}`, import.meta.url), 'utf8'));
  const queries = [
    ...read('alerts.yaml').groups[0].rules,
    ...read('dashboard.json').panels.flatMap(({ targets }) => targets),
  ];
  expect(served).toEqual(expect.arrayContaining(queries.flatMap(({ expr }) => expr.match(/toolgate_\w+/g))));
});
