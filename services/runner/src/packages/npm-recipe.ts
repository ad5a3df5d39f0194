import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { HostedPackage } from '#contracts/hosted-package';
import { NPM_ARCHIVE } from '#contracts/package-commands/npx-command';
import type { Settings } from '#infrastructure/settings';
import { isWithin, SYSTEM_FOLDERS, TOOLS } from '../sandbox/system-view.js';
import type { InstalledFiles } from './installed-files.js';
import {
  copyFolder,
  copying,
  type Installed,
  installFailure,
  LOCAL_CAUSE,
  PACKAGE_ROOT,
  pinned,
  type Recipe,
} from './installer.js';

const OPTIONS = [
  ...[`--prefix=${PACKAGE_ROOT}`, '--no-audit', '--no-fund', '--no-update-notifier', '--foreground-scripts'],
  // By default npm waits for over a minute before it gives up on a registry.
  ...['--fetch-retries=2', '--fetch-retry-mintimeout=200', '--fetch-retry-factor=4'],
];

const CAUSES: Recipe['causes'] = [
  LOCAL_CAUSE,
  [/^npm error code E404/m, 'The npm registry has no such package, or lacks one that it depends on.'],
  [
    /^npm error code (ETARGET|ENOVERSIONS)/m,
    'The npm registry has no such version of it, or of a package that it depends on.',
  ],
  [
    /^npm error.*Toolgate does not connect/m,
    'Toolgate may not connect to the npm registry. If it is not public, the operator can name it in TOOLGATE_HOSTED_NPM_REGISTRY.',
  ],
  [/^npm error code (E401|ENEEDAUTH)/m, 'The npm registry wants credentials, and an installation gets none.'],
  [
    /^npm error code E403/m,
    'The npm registry refused it, or Toolgate may not connect to that registry (TOOLGATE_HOSTED_NPM_REGISTRY).',
  ],
  [
    /^npm error code \w*(CERT|SIGNATURE)/m,
    "The npm registry's certificate is not trusted. The operator can add its authority with NODE_EXTRA_CA_CERTS.",
  ],
  [
    /^npm error code (E5\d\d|ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EPIPE|\w*TIMEOUT|FETCH_ERROR|EINVALIDRESPONSE)/m,
    'The npm registry cannot be reached.',
  ],
  [/^npm error command failed/m, 'An install script failed.'],
];

const projectSchema = z.object({ dependencies: z.record(z.string(), z.string()) });
const manifestSchema = z.object({
  // A range or a tag would pin nothing.
  version: z
    .string()
    .overwrite((version) => version.replace(/^[v=]/, ''))
    .regex(/^\d+\.\d+\.\d+([+-].*)?$/),
  bin: z.union([z.string(), z.record(z.string(), z.string())]).catch({}),
});

export function npmRecipe(settings: Settings, wanted: HostedPackage, version: string | null): Recipe {
  const steps: string[][] = [];
  const specs = pinned(wanted, version).map(({ name, isLocal, version }, index) => {
    if (!isLocal) return version ? `${name}@${version}` : name;
    // Given a folder, npm would only link to it, and run its build.
    const copy = copying(name, index, NPM_ARCHIVE.test(name));
    steps.push(...copy.steps);
    return `file:${copy.file}`;
  });
  const registries = settings.TOOLGATE_HOSTED_NPM_REGISTRY;
  const naming = registries.map(({ scope, url }) => `--${scope ? `${scope}:` : ''}registry=${url}`);
  steps.push(['npm', 'install', ...OPTIONS, ...naming, ...wanted.options, '--', ...specs]);
  return {
    steps,
    env: nodeHeaders(),
    binds: [],
    registries: registries.map(({ url }) => new URL(url)),
    causes: CAUSES,
    inspect: (files) => inspect(wanted, files),
  };
}

/** Without this, building a native addon begins with a download. */
function nodeHeaders(): Record<string, string> {
  const prefix = join(process.execPath, '../..');
  if (!existsSync(join(prefix, 'include/node'))) return {};
  const isSystems = SYSTEM_FOLDERS.some((folder) => isWithin(prefix, folder));
  return { npm_package_config_node_gyp_nodedir: isSystems ? prefix : `${TOOLS}/node` };
}

async function inspect({ requirements: [own] }: HostedPackage, files: InstalledFiles): Promise<Installed> {
  const name = own.isLocal ? await nameOfLocal(files) : own.name;
  const manifest = manifestSchema.safeParse(await files.json(`node_modules/${name}/package.json`)).data;
  if (!name || !manifest) throw installFailure('npm left no package.json with a version.');
  // This is the rule of npx.
  const bareName = name.replace(/^@[^/]+\//, '');
  const bin = typeof manifest.bin === 'string' ? { [bareName]: manifest.bin } : manifest.bin;
  const names = Object.keys(bin);
  const executable =
    new Set(Object.values(bin)).size === 1 ? names[0] : names.find((each) => each === bareName);
  return { name, version: manifest.version, executable: executable?.split('/').at(-1) ?? null };
}

async function nameOfLocal(files: InstalledFiles): Promise<string | undefined> {
  const { dependencies = {} } = projectSchema.safeParse(await files.json('package.json')).data ?? {};
  return Object.keys(dependencies).find((name) => dependencies[name]!.includes(`${copyFolder(0)}/`));
}
