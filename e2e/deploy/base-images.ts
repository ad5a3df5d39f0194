import { existsSync, realpathSync, renameSync } from 'node:fs';
import path from 'node:path';
import { runQuietly } from '#bootstrap/command-runner';
import { condaInstallers } from '#bootstrap/conda-installer';
import { cacheDirectory } from '#bootstrap/paths';
import { cachedProgram, installLog } from '#bootstrap/program-cache';
import { provideUv } from '#launcher/programs/sandbox-programs';
import { buildah, failWithOutput } from './buildah.js';

const NODE_PREFIX = '/usr/local/node';

/** Stand-ins for the two images that the Dockerfile starts from, so that none is pulled. Gives the build's arguments. */
export async function makeBaseImages(): Promise<string[]> {
  await makeNodeImage('localhost/node');
  const uvFolder = await provideUv({ onProgress: console.log });
  const uv = await buildah('from', 'scratch');
  for (const name of ['uv', 'uvx']) await buildah('copy', uv, path.join(uvFolder, name), `/${name}`);
  await buildah('commit', '--rm', uv, 'localhost/uv');
  return ['--build-arg=NODE_IMAGE=localhost/node', '--build-arg=UV_IMAGE=localhost/uv'];
}

async function makeNodeImage(name: string): Promise<void> {
  const installers = condaInstallers('nodejs=24.16');
  const bin = await cachedProgram({ key: 'node-24', title: 'Node 24', installers, onProgress: console.log });
  if (!bin)
    throw new Error(`Could not fetch Node: it takes micromamba, mamba or conda. See ${installLog()}.`);
  const container = await buildah('from', 'scratch');
  await buildah('add', container, await debianArchive(), '/');
  await buildah('copy', container, realpathSync(path.dirname(bin)), NODE_PREFIX);

  const registry = (await runQuietly('npm', ['config', 'get', 'registry', '--loglevel=error'])).trim();
  const env = ['PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'];
  env.push(`npm_config_registry=${registry}`);
  if (process.env.NODE_EXTRA_CA_CERTS) {
    await buildah('copy', container, realpathSync(process.env.NODE_EXTRA_CA_CERTS), '/etc/extra-ca.crt');
    env.push('NODE_EXTRA_CA_CERTS=/etc/extra-ca.crt');
  }
  await buildah('config', ...env.map((pair) => `--env=${pair}`), container);
  const programs = ['node', 'npm', 'npx'].map((program) => `${NODE_PREFIX}/bin/${program}`);
  await buildah('run', container, 'ln', '-s', ...programs, '/usr/local/bin');
  await buildah('run', container, 'useradd', '--uid=1000', '--create-home', 'node');
  await buildah('commit', '--rm', container, name);
}

/** The least Debian that has apt, from this machine's own sources. */
async function debianArchive(): Promise<string> {
  const targets = ['indextargets', '--format=$(RELEASE) $(REPO_URI)', 'Label: Debian'];
  const [release, mirror] = (await runQuietly('apt-get', targets)).trim().split('\n').sort()[0].split(' ');
  if (!mirror) throw new Error('apt knows no source of Debian: run "apt-get update" on Debian.');
  const archive = path.join(cacheDirectory(), `debian-${release}.tar`);
  if (!existsSync(archive)) {
    const draft = `${archive}.draft`;
    const source = `deb ${mirror} ${release} main`;
    await runQuietly('mmdebstrap', ['--variant=apt', '--format=tar', release, draft, source]).catch(
      failWithOutput,
    );
    renameSync(draft, archive);
  }
  return archive;
}
