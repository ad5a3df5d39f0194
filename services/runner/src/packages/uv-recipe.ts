import { dirname } from 'node:path';
import type { HostedPackage } from '#contracts/hosted-package';
import { normalPythonName, PYTHON_ARCHIVE } from '#contracts/package-commands/uvx-command';
import type { Settings } from '#infrastructure/settings';
import { SANDBOX_PATH } from '../sandbox/system-view.js';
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
import { bindsOf, findPythons, type Python } from './pythons.js';

const ENV = {
  UV_NO_CONFIG: '1',
  UV_NO_PROGRESS: '1',
  UV_PYTHON_DOWNLOADS: 'never',
  UV_LINK_MODE: 'copy',
  UV_CONCURRENT_DOWNLOADS: '16',
  UV_HTTP_RETRIES: '2',
};
const MORE_PYTHONS = 'The operator can name more in TOOLGATE_HOSTED_PYTHON.';

/** uv wraps its lines, so any space may be a line break. */
const CAUSES: Recipe['causes'] = [
  LOCAL_CAUSE,
  [/No interpreter found/, `The runner lacks the Python that is asked for. ${MORE_PYTHONS}`],
  [
    /does\s+not\s+satisfy\s+Python|requires\s+Python/,
    `It needs another version of Python, which --python chooses. ${MORE_PYTHONS}`,
  ],
  [
    /certificate|UnknownIssuer/,
    "The Python index's certificate is not trusted. The operator can add its authority with NODE_EXTRA_CA_CERTS.",
  ],
  [/401\s+Unauthorized/, 'The Python index wants credentials, and an installation gets none.'],
  [
    /Failed\s+to\s+fetch|403\s+Forbidden|error\s+sending\s+request/,
    'The Python index cannot be reached. The operator can name one in TOOLGATE_HOSTED_PYTHON_INDEX.',
  ],
  [/was\s+not\s+found\s+in/, 'The Python index has no such package, or lacks one that it depends on.'],
  [/No solution found/, 'The Python index has no such version of it, or none that fits its dependencies.'],
  [/Failed to build/, 'It, or a package that it depends on, could not be built.'],
];

export async function uvRecipe(
  settings: Settings,
  wanted: HostedPackage,
  version: string | null,
): Promise<Recipe> {
  const pythons = await findPythons(settings.TOOLGATE_HOSTED_PYTHON);
  if (!pythons[0])
    throw installFailure(
      'The runner has no Python. The operator can install python3, or name it in TOOLGATE_HOSTED_PYTHON.',
    );
  const steps: string[][] = [];
  const specs = pinned(wanted, version && `==${version}`).map(({ name, isLocal, extras, version }, index) => {
    if (!isLocal) return name + extras + version;
    const isArchive = PYTHON_ARCHIVE.test(name);
    const copy = copying(name, index, isArchive);
    steps.push(...copy.steps);
    if (!isArchive) steps.push(['tar', '-xf', copy.file, '-C', copyFolder(index)], ['rm', copy.file]);
    return (isArchive ? copy.file : copyFolder(index)) + extras;
  });
  steps.push(
    ['uv', 'venv', '--no-project', `--python=${wanted.python ?? pythons[0].path}`, PACKAGE_ROOT],
    // It could not store bytecode later, and so would compile itself at every start.
    [
      'uv',
      'pip',
      'install',
      `--python=${PACKAGE_ROOT}`,
      '--compile-bytecode',
      ...wanted.options,
      '--',
      ...specs,
    ],
  );
  const index = settings.TOOLGATE_HOSTED_PYTHON_INDEX;
  const namesIndex = wanted.options.some((option) => /^--(index-url|default-index)=/.test(option));
  const binds = new Map(pythons.flatMap(bindsOf).map((bind) => [bind.target, bind]));
  return {
    steps,
    env: {
      ...ENV,
      ...(index && !namesIndex && { UV_DEFAULT_INDEX: index }),
      PATH: [...pythons.map(({ path }) => dirname(path)), SANDBOX_PATH].join(':'),
    },
    binds: [...binds.values()],
    registries: index ? [new URL(index)] : [],
    causes: CAUSES,
    inspect: (files) => inspect(wanted, pythons, files),
  };
}

async function inspect(wanted: HostedPackage, pythons: Python[], files: InstalledFiles): Promise<Installed> {
  const info = await findOwnInfo(wanted, files);
  if (!info) throw installFailure('uv left no record of it.');
  const { folder, name, version } = info;
  const sections = (await files.text(`${folder}/entry_points.txt`)).split(/^(?=\[)/m);
  const section = sections.find((each) => each.startsWith('[console_scripts]')) ?? '';
  const scripts = [...section.matchAll(/^\s*([^\s=]+)\s*=/gm)].map(([, script]) => script!);
  // A program that is not written in Python is no entry point, and only lies in bin.
  const programs = [...scripts, ...(await files.list('bin'))];
  const own = programs.find((each) => normalPythonName(each) === name);
  const interpreter = await files.link('bin/python');
  return {
    ...{ name, version, executable: own ?? (scripts.length === 1 ? scripts[0]! : null) },
    python:
      pythons.find(({ path }) => path === interpreter) ??
      pythons.find(({ path }) => dirname(path) === dirname(interpreter)),
  };
}

async function findOwnInfo(
  { requirements: [own] }: HostedPackage,
  files: InstalledFiles,
): Promise<{ folder: string; name: string; version: string } | undefined> {
  const packages = `lib/${(await files.list('lib')).find((name) => /^py/.test(name))}/site-packages`;
  for (const entry of await files.list(packages)) {
    const [, given, version] = /^(.+)-([^-]+)\.dist-info$/.exec(entry) ?? [];
    if (!given || !version) continue;
    const [folder, name] = [`${packages}/${entry}`, normalPythonName(given)];
    const isOwn = own.isLocal
      ? new RegExp(`"file://${copyFolder(0)}["/]`).test(await files.text(`${folder}/direct_url.json`))
      : name === own.name;
    if (isOwn) return { folder, name, version };
  }
  return undefined;
}
