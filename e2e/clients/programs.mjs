import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { runQuietly } from '#bootstrap/command-runner';
import { condaInstallers } from '#bootstrap/conda-installer';
import { cachedProgram, installLog } from '#bootstrap/program-cache';

/** The packages of each client. docs/guides/clients.md names these versions. */
export const PROGRAMS = {
  'claude-code': { npm: ['@anthropic-ai/claude-code@2.1.358'] },
  codex: { npm: ['@openai/codex@0.177.4'] },
  'gemini-cli': { npm: ['@google/gemini-cli@0.72.0'] },
  opencode: { npm: ['opencode-ai@1.19.5'] },
  'ai-sdk': { npm: ['ai@7.1.5', '@ai-sdk/mcp@2.0.108', '@ai-sdk/openai-compatible@3.0.103'] },
  'openai-agents': { npm: ['@openai/agents@0.20.0'] },
  langchain: {
    npm: [
      'langchain@1.6.7',
      '@langchain/mcp-adapters@2.0.3',
      '@langchain/openai@1.8.5',
      '@langchain/core@1.5.1',
      '@langchain/langgraph@1.7.5',
    ],
  },
  fastmcp: { conda: 'fastmcp=3.1.0' },
};

/** Installs a program unless the cache has it, and gives its folder. */
export async function provideProgram(name, onProgress, { npm, conda } = PROGRAMS[name]) {
  const versions = (npm ?? [conda]).map((specification) => specification.split(/[@=]/).at(-1));
  const bin = await cachedProgram({
    key: ['client', name, ...versions].join('-'),
    title: name,
    installers: npm ? [npmInstaller(npm)] : condaInstallers(conda),
    onProgress,
  });
  if (bin) return path.dirname(bin);
  throw new Error(
    `Could not install ${name}${conda ? ', which needs micromamba' : ''}. See ${installLog()}.`,
  );
}

function npmInstaller(specifications) {
  return {
    source: 'npm',
    async install(prefix, signal) {
      // The cache knows a finished installation by this folder.
      await mkdir(path.join(prefix, 'bin'), { recursive: true });
      await writeFile(path.join(prefix, 'package.json'), '{ "type": "module" }');
      // An install script could download from anywhere. The native programs come as packages of their own.
      const options = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
      await runQuietly('npm', ['install', ...options, ...specifications], { cwd: prefix, signal });
    },
  };
}
