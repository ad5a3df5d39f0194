// npm run bench -- [part ...] [--rounds N] [--seconds N] [--minutes N] [--records N] [--only PATTERN]
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { stopAll } from './harness/cleanup.mjs';

const QUICK = ['calls', 'chain', 'hosted', 'inspection', 'isolation', 'scale', 'start'];
const PARTS = [...QUICK, 'audit', 'detectors', 'soak'];

const {
  values: { only, ...values },
  positionals,
} = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '5' },
    seconds: { type: 'string', default: '3' },
    minutes: { type: 'string', default: '20' },
    // Of the part `audit`, the length of the shorter log.
    records: { type: 'string', default: '1000000' },
    // Of the part `isolation`, the troubles whose name matches.
    only: { type: 'string' },
  },
});
const options = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
const parts =
  positionals.length === 0 ? QUICK : positionals.flatMap((name) => (name === 'all' ? PARTS : name));
const fault =
  (process.platform !== 'linux' &&
    'The benchmark reads CPU time and memory from /proc, so it needs Linux.') ||
  (!parts.every((name) => PARTS.includes(name)) && `The parts are ${PARTS.join(', ')}, or all.`) ||
  (!Object.values(options).every((value) => value > 0) &&
    '--rounds, --seconds, --minutes and --records take a number above 0.');
if (fault) {
  console.error(fault);
  process.exit(2);
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void stopAll().finally(() => process.exit(1)));

console.log(`${availableParallelism()} cores, ${cpus()[0].model}, Node ${process.versions.node}`);
try {
  for (const name of parts)
    await (await import(`./parts/${name}.mjs`)).default({ ...options, only }).finally(stopAll);
} catch (error) {
  console.error(error);
  process.exit(1);
}
process.exit(0);
