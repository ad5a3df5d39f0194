import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { serveOnLoopback } from '#testing/loopback-server';
import { until } from '#testing/until';
import { provideProgram } from '../clients/programs.mjs';

export const INSTALL_MS = 600_000;

/** Installs a program unless the cache has it, and runs it on a port of loopback until it is stopped. */
export async function startApiProgram(name, packages, commandOf) {
  const folder = await provideProgram(name, console.log, packages);
  const placeholder = await serveOnLoopback(() => undefined);
  await placeholder.stop();
  const { origin, port } = placeholder;
  const [command, ...args] = commandOf(folder, String(port));
  const env = { PATH: path.dirname(process.execPath), PYTHONDONTWRITEBYTECODE: '1' };
  const child = spawn(command, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(child, 'exit');
  const stop = () => (child.kill(), exited);
  await until(() => fetch(origin).catch(() => undefined), 60_000).catch(async (error) => {
    await stop();
    throw error;
  });
  return { origin, stop };
}
