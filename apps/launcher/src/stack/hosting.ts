import path from 'node:path';
import { reasonOf } from '#bootstrap/setup-error';
import { privateFolder, type StackContext } from '../home/stack-context.js';
import { provideBubblewrap, provideUv, uvFolder } from '../programs/sandbox-programs.js';

const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** What the runner of a local stack is given. */
export interface Hosting {
  bubblewrap: string;
  dataDirectory: string;
  /** No hosted server may mount this. */
  home: string;
  /** Not the user's own PATH, most of which a sandbox cannot see. */
  path: string;
}

export function wantsHosting(settings: Record<string, string>): boolean {
  return settings.TOOLGATE_HOSTING?.trim().toLowerCase() === 'on';
}

/** Undefined where no sandbox works. The rest of Toolgate needs none, so that is no failure. */
export async function provideHosting(context: StackContext): Promise<Hosting | undefined> {
  const { home, settings, supervisor, onProgress } = context;
  const options = { onProgress, signal: supervisor.signal };
  const unavailable = (what: string) => (error: unknown) => {
    if (!supervisor.signal.aborted) onProgress(`${what} are unavailable: ${reasonOf(error)}.`);
    return undefined;
  };
  const bubblewrap = await provideBubblewrap(settings.TOOLGATE_HOSTED_BWRAP, options).catch(
    unavailable('Hosted servers'),
  );
  if (!bubblewrap) return undefined;
  // Nothing waits for this, or a machine that cannot fetch uv would be slow at every start.
  const fetching = provideUv(options).catch(unavailable('Hosted servers that uvx starts'));
  supervisor.onStop('service', () => fetching);
  return {
    bubblewrap,
    home,
    dataDirectory: path.resolve(settings.TOOLGATE_HOSTED_DATA ?? privateFolder(home, 'hosted')),
    path: [...new Set([path.dirname(process.execPath), uvFolder(), ...SYSTEM_PATH])].join(path.delimiter),
  };
}
