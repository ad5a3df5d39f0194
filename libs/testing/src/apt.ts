import { runQuietly } from '#bootstrap/command-runner';

/** Needs root. */
export async function installWithApt(...packages: string[]): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await runQuietly('apt-get', ['update'], { env });
  const options = ['--yes', '--no-install-recommends', '--option', 'DPkg::Lock::Timeout=120'];
  await runQuietly('apt-get', ['install', ...options, ...packages], { env });
}
