import type { Endpoint } from './sandbox-plan.js';

/** How much lower than the runner's a program's priority is. */
export const NICENESS = 5;

/** Sent once the shim has said `waiting`. It comes this way so that no command line shows it, and nothing outside obeys it. */
export interface ToShim {
  argv: string[];
  env: Record<string, string>;
  endpoints: Endpoint[];
  mounts: { target: string; writable: boolean }[];
}

export type FromShim =
  | { type: 'waiting' }
  /** Comes with the listening socket. */
  | { type: 'listening'; index: number }
  | { type: 'refused'; reason: string }
  | { type: 'starting' };

/**
 * The first thing that runs in a sandbox. It hands the runner the sockets that listen inside, and becomes the program.
 * If the runner has died meanwhile, the channel is closed, and it ends without having started anything.
 */
export const SHIM = String.raw`
const fs = require('node:fs');
const os = require('node:os');
const send = (message, handle) => new Promise((resolve) => process.send(message, handle, (error) => error ? process.exit(1) : resolve()));
const refuse = (reason) => send({ type: 'refused', reason }).then(() => process.exit(1));
const may = (path, mode) => { try { fs.accessSync(path, mode); return true; } catch { return false; } };
process.on('disconnect', () => process.exit(1));
process.once('message', async ({ argv, env, endpoints, mounts }) => {
  for (const { target, writable } of mounts)
    if (!may(target, writable ? 7 : 5)) return refuse('The sandbox has no permission to ' + (writable ? 'write in ' : 'read ') + target + '.');
  const candidates = argv[0].includes('/') ? [argv[0]] : env.PATH.split(':').map((folder) => folder + '/' + argv[0]);
  const file = candidates.find((path) => may(path, 1) && fs.statSync(path).isFile());
  if (!file) return refuse('The sandbox has no program ' + argv[0] + '. It sees only the system, its package and its mounts.');
  for (const [index, { host, port }] of endpoints.entries()) {
    const server = require('node:net').createServer();
    const listens = await new Promise((resolve) => server.on('error', () => resolve(false)).listen(port, host, () => resolve(true)));
    if (listens) await send({ type: 'listening', index }, server);
  }
  os.setPriority(Math.min(19, os.getPriority() + ${NICENESS}));
  await send({ type: 'starting' });
  // Whatever started the runner may have left it descriptors that an exec does not close.
  for (const fd of fs.readdirSync('/proc/self/fd').map(Number)) {
    const flags = fd > 2 && may('/proc/self/fdinfo/' + fd, 0) && /flags:\s+(\d+)/.exec(fs.readFileSync('/proc/self/fdinfo/' + fd, 'latin1'));
    if (flags && !(parseInt(flags[1], 8) & 0o2000000)) fs.closeSync(fd);
  }
  process.execve(file, argv, env);
});
send({ type: 'waiting' });
`;
