// A hosted server beside the same server over HTTP.
import { packageRoot } from '#bootstrap/paths';
import { mcpCaller } from '../harness/callers.mjs';
import { forkServer } from '../harness/cleanup.mjs';
import { Gateway, UPSTREAM_TOKEN } from '../harness/gateway.mjs';
import { CALLERS, checkedCall, driveFor, interleave, timed, warmUp } from '../harness/load.mjs';
import { printTable, printTarget, ratios, spread } from '../harness/report.mjs';

const SERVER = `${import.meta.dirname}/../servers/echo-sdk-server.mjs`;

/** Each new caller has a process of its own. */
async function coldCall(gateway) {
  const caller = await mcpCaller(gateway.mcpUrl, (await gateway.addAgent(['hosted'])).key, 'hosted__echo');
  return timed(() => checkedCall(caller)).finally(caller.close);
}

export default async function measureHosted({ rounds, seconds }) {
  const upstream = await forkServer(SERVER, ['http']);
  const gateway = await Gateway.start(upstream, {
    TOOLGATE_HOSTING: 'on',
    TOOLGATE_HOSTED_MOUNTS: packageRoot,
  });
  // Each has a secret, which is read from Vault for every call.
  await gateway.workspace.addServer('remote', upstream.origin, {
    auth: { type: 'bearer', token: UPSTREAM_TOKEN },
  });
  await gateway.workspace.addServer('hosted', undefined, {
    ...{ command: 'node', args: [SERVER], mounts: [{ path: packageRoot }] },
    env: { API_TOKEN: { value: UPSTREAM_TOKEN, hosts: ['api.example.com'] } },
  });
  const { key } = await gateway.addAgent(['remote', 'hosted']);
  const subjects = [];
  for (const label of ['remote', 'hosted'])
    subjects.push(
      await warmUp(gateway.subject(label, () => mcpCaller(gateway.mcpUrl, key, `${label}__echo`))),
    );

  const measure = async (field, callers) =>
    (await interleave(rounds, subjects, (subject) => driveFor(seconds, subject, callers))).map((results) =>
      results.map((result) => result[field]),
    );
  const [times, rates] = [await measure('medianMs', 1), await measure('rate', CALLERS)];
  const [cold] = await interleave(rounds, [gateway], coldCall);
  printTable(
    'One server, reached in two ways',
    ['', 'Median of one caller, ms', `Calls a second, ${CALLERS} callers`, "A caller's first call, ms"],
    [
      ['Over HTTP', spread(times[0]), spread(rates[0]), ''],
      ['Hosted', spread(times[1]), spread(rates[1]), spread(cold)],
    ],
  );
  printTarget('A warm call to a hosted server, times one over HTTP', ratios(times[1], times[0]), {
    atMost: 1.5,
  });
}
