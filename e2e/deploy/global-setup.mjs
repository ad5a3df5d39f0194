import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { condaInstallers } from '#bootstrap/conda-installer';
import { cachedProgram, installLog } from '#bootstrap/program-cache';

const PACKAGES = {
  helm: 'kubernetes-helm=4.2',
  'kube-apiserver': 'kubernetes-server=1.34',
  kubectl: 'kubernetes-client=1.34',
  etcd: 'etcd=3',
  'docker-compose': 'docker-compose=5',
};

/** The path of each of these programs. */
export async function provide(titles) {
  const tools = {};
  for (const title of titles) {
    const specification = PACKAGES[title];
    const key = specification.replace('=', '-');
    const installers = condaInstallers(specification);
    const bin = await cachedProgram({ key, title, installers, onProgress: console.log });
    if (!bin)
      throw new Error(`Could not fetch ${title}: it takes micromamba, mamba or conda. See ${installLog()}.`);
    tools[title] = path.join(bin, title);
  }
  return tools;
}

export default async function provideTools() {
  process.env.TOOLGATE_TEST_TOOLS = JSON.stringify(await provide(Object.keys(PACKAGES)));
  process.env.TOOLGATE_TEST_IMAGES = mkdtempSync(path.join(tmpdir(), 'toolgate-images-'));
}
