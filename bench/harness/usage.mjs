import { readFileSync } from 'node:fs';

const MICROSECONDS_OF_A_TICK = 10_000;

/** Empty for a process that has ended since it was listed. */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Of all threads. With `children`, also of its children, live or ended, as PostgreSQL's backends are. */
export function cpuMicroseconds(pid, { children = false } = {}) {
  const [user = 0, system = 0, ...ofEnded] = read(pid, 'stat')
    .split(') ')
    .at(-1)
    .split(' ')
    .slice(11, 15)
    .map(Number);
  const own = (user + system) * MICROSECONDS_OF_A_TICK;
  if (!children) return own;
  const live = read(pid, `task/${pid}/children`).split(' ').filter(Boolean);
  return own + sum(ofEnded) * MICROSECONDS_OF_A_TICK + sum(live.map((child) => cpuMicroseconds(child)));
}

export function residentMebibytes(pid) {
  return Number(/VmRSS:\s+(\d+)/.exec(read(pid, 'status'))[1]) / 1024;
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
