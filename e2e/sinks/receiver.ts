import { text } from 'node:stream/consumers';
import { verifyExport } from '#contracts/audit-chain';
import { serveOnLoopback } from '#testing/loopback-server';
import { requestJson } from '#testing/request-json';
import { until } from '#testing/until';

/** A SIEM. `answer` may give a status, headers and a body; only what it answers with 200 counts as taken. */
export async function startReceiver(answer = () => undefined) {
  let [open, server] = [0, undefined];
  const listen = async (request, response) => {
    receiver.mostAtOnce = Math.max(receiver.mostAtOnce, ++open);
    response.on('close', () => open--);
    const body = await text(request);
    const lines = body.startsWith('{"resourceLogs"')
      ? JSON.parse(body).resourceLogs[0].scopeLogs[0].logRecords.map((record) => record.body.stringValue)
      : body.trimEnd().split('\n');
    const received = { url: request.url, headers: request.headers, body, lines, at: Date.now() };
    receiver.requests.push(received);
    const [status = 200, headers, reply] = (await receiver.answer(received)) ?? [];
    if (status === 200) receiver.lines.push(...lines);
    response.writeHead(status, headers).end(reply);
  };
  server = await serveOnLoopback(listen);
  const receiver = {
    answer,
    url: server.origin,
    requests: [],
    lines: [],
    mostAtOnce: 0,
    records: () => receiver.lines.map((line) => JSON.parse(line)),
    stop: () => server.stop(),
    start: async () => void (server = await serveOnLoopback(listen, server.port)),
  };
  return receiver;
}

/** Waits until what a receiver has taken, without repeats and in the order of arrival, verifies as the workspace's export. */
export async function expectWholeLog(workspace, receiver, limitMs = undefined) {
  const { adminUrl, adminKey } = workspace.stack;
  const exported = await fetch(`${adminUrl}/api/v1/workspaces/${workspace.id}/audit/export`, {
    headers: { authorization: `Bearer ${adminKey}` },
  });
  const [bounds] = (await exported.text()).split('\n');
  const last = JSON.parse(bounds).end.sequence;
  await until(() => receiver.records().some(({ sequence }) => sequence >= last), limitMs);
  const lines = [...new Set(receiver.lines)].filter((line) => JSON.parse(line).sequence <= last);
  const { pem } = (await requestJson(`${adminUrl}/api/v1/audit/public-key`, adminKey, 'GET')).body;
  expect(await verifyExport([bounds, ...lines], pem)).toMatchObject({ records: last, fault: null });
  return last;
}
