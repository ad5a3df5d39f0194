import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { type Infrastructure, type Stack, type StackOptions, startStack } from '#launcher/stack/stack';

interface Folders {
  home: string;
  /** What hosted servers may mount: a temporary folder, in which each test makes its own, and the checkout. */
  mountable: { folder: string; checkout: string };
}

export type StackInfo = Omit<Infrastructure, 'stop'> & Partial<Folders>;

const temporaryFolder = (name: string): string =>
  realpathSync(mkdtempSync(path.join(tmpdir(), `toolgate-${name}-`)));

/**
 * A stack in a temporary home, which `stop` removes. It uses containers where a Docker engine answers.
 * It has a runner only with `env: { TOOLGATE_HOSTING: 'on' }`, or a setting that begins with TOOLGATE_HOSTED_.
 */
export async function startTestStack(options: Partial<StackOptions> = {}): Promise<Stack & Folders> {
  const [home, folder] = [temporaryFolder('stack'), temporaryFolder('mounts')];
  const remove = (): void => [home, folder].forEach((each) => rmSync(each, { recursive: true, force: true }));
  const isHosting = Object.keys(options.env ?? {}).some((name) => /^TOOLGATE_HOST(ING$|ED_)/.test(name));
  const hosting = { TOOLGATE_HOSTING: 'on', TOOLGATE_HOSTED_MOUNTS: `${folder},${packageRoot}` };
  const env = { ...(isHosting && hosting), ...options.env };
  try {
    const stack = await startStack({ home, preferContainers: true, ...options, env });
    return {
      ...stack,
      home: options.home ?? home,
      mountable: { folder, checkout: packageRoot },
      stop: () => stack.stop().finally(remove),
    };
  } catch (error) {
    remove();
    throw error;
  }
}

/** The stack of two edges, two executors and a runner that e2e/global-setup.mjs starts. Tests share it, each in its own workspace. */
export function sharedStack(): StackInfo & Folders {
  return JSON.parse(process.env.TOOLGATE_TEST_STACK!) as StackInfo & Folders;
}
