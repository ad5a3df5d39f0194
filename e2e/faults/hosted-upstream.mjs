import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { stdioProgram } from '#launcher/demo/stdio-program';
import { identityOf } from '#launcher/processes/process-identity';

const MARK = 'fault-run-program';
/** It ends itself when the ledger does not answer, which Toolgate has to take for a crash. */
const relayOf = (
  names,
) => `Object.fromEntries(${JSON.stringify(names)}.map((tool) => [tool, async ({ n }) => {
  const headers = { authorization: 'Bearer ' + process.env.TOKEN };
  const answer = await fetch(process.env.LEDGER + tool, { method: 'POST', headers, body: JSON.stringify({ n }) });
  return answer.ok ? answer.text() : process.exit(1);
}]))`;

/** The fields of a hosted server whose program has each of `tools` run here, through the sandbox's proxy. */
export async function startHostedUpstream(tools, token) {
  const ledger = createServer((request, response) => {
    json(request)
      .then((args) => tools[request.url.slice(1)](args, { response, headers: request.headers }))
      .then(
        (text) => response.end(text),
        () => response.destroy(),
      );
  });
  await once(ledger.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${ledger.address().port}`;
  return {
    command: 'node',
    args: ['--eval', stdioProgram(relayOf(Object.keys(tools))), MARK],
    env: { LEDGER: `http://${host}/`, TOKEN: { value: token, hosts: [host] } },
    allowedHosts: [host],
  };
}

/** All processes below these runners. `isProgram` is false of those that belong to the sandbox. */
export function processesBelow(runnerPids) {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  const rows = [...table.matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)$/gm)];
  const tree = rows.filter(([, , parent]) => runnerPids.includes(Number(parent)));
  for (const [, pid] of tree) tree.push(...rows.filter(([, , parent]) => parent === pid));
  return tree.map(([, digits, , commandLine]) => {
    const pid = Number(digits);
    const identity = identityOf(pid);
    return {
      pid,
      isProgram: /^\S*node --eval /.test(commandLine) && commandLine.endsWith(MARK),
      isAlive: () => identity !== undefined && identityOf(pid) === identity,
    };
  });
}
