import path from 'node:path';
import { reasonOf } from '#bootstrap/setup-error';
import { privateFolder, type StackContext } from '../home/stack-context.js';
import { provideBubblewrap, provideUv } from '../programs/sandbox-programs.js';

const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** What the runner of a local stack is given. */
export interface Hosting {
  bubblewrap: string;
  dataDirectory: string;
  /** No hosted server may mount this. */
  home: string;
  /** Where it looks for npm, uv and Python. The system's come first, since a version manager's would not run in a sandbox. */
  path: string;
}

export function wantsHosting(settings: Record<string, string>): boolean {
  return settings.TOOLGATE_HOSTING?.trim().toLowerCase() === 'on';
}

/** Undefined where no sandbox works. The rest of Toolgate needs none, so that is no failure. */
export async function provideHosting(context: StackContext): Promise<Hosting | undefined> {
  const { home, settings, supervisor, onProgress } = context;
  const options = {
    onProgress,
    signal: supervisor.signal,
    inBackground: (fetching: Promise<unknown>) =>
      supervisor.onStop('service', async () => void (await fetching)),
  };
  const unavailable = (what: string) => (error: unknown) => {
    if (!supervisor.signal.aborted) onProgress(`${what} are unavailable: ${reasonOf(error)}.`);
    return undefined;
  };
  const bubblewrap = await provideBubblewrap(settings.TOOLGATE_HOSTED_BWRAP, options).catch(
    unavailable('Hosted servers'),
  );
  if (!bubblewrap) return undefined;
  const uv = await provideUv(options).catch(unavailable('Hosted servers that uvx starts'));
  return {
    bubblewrap,
    home,
    dataDirectory: path.resolve(settings.TOOLGATE_HOSTED_DATA ?? privateFolder(home, 'hosted')),
    path: [path.dirname(process.execPath), uv, ...SYSTEM_PATH, process.env.PATH]
      .filter(Boolean)
      .join(path.delimiter),
  };
}
