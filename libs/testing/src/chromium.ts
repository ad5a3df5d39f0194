import { existsSync } from 'node:fs';
import { findOnPath } from '#bootstrap/command-runner';
import { isRoot } from '#bootstrap/paths';
import { reasonOf, SetupError } from '#bootstrap/setup-error';
import { installWithApt } from './apt.js';

const SETTING = 'TOOLGATE_TEST_CHROMIUM';
const EXECUTABLES = ['chromium', 'chromium-browser', 'google-chrome'];
const REMEDY = `install Chromium and put it on PATH, or set ${SETTING} to its executable`;

/** Without these Chromium calls Google's hosts at every start. */
export const QUIET_CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function requireChromium(): string {
  const chosen = process.env[SETTING];
  if (chosen && !existsSync(chosen)) throw new SetupError(`There is no ${chosen}: correct ${SETTING}.`);
  const found = chosen || onPath();
  if (!found) throw new SetupError(`The browser tests need Chromium: ${REMEDY}.`);
  return found;
}

/**
 * Installs Chromium if it is missing and this is root on a system with apt. Unlike the stack's programs it
 * cannot be unpacked into the cache: it needs dozens of system libraries, and conda-forge does not have it.
 */
export async function provideChromium(onProgress: (line: string) => void): Promise<string> {
  if (!process.env[SETTING] && !onPath() && isRoot && findOnPath('apt-get').length > 0) {
    onProgress("Installing Chromium from the system's apt repositories (first time only)");
    await installWithApt('chromium').catch((error: unknown) => {
      throw new SetupError(`Could not install the package chromium (${reasonOf(error)}): ${REMEDY}.`);
    });
  }
  return requireChromium();
}

function onPath(): string | undefined {
  return EXECUTABLES.flatMap(findOnPath)[0];
}
