import {
  localPath,
  type PackageCommand,
  refuse,
  refuseRemote,
  registryUrl,
  type Requirement,
  takeOption,
} from './package-command.js';

/** They are about prompts, logs and the cache, none of which an installation here has. */
const IDLE_SWITCHES =
  /^(-[yqs]|--(no-)?(yes|quiet|silent|verbose|prefer-online|prefer-offline|ignore-existing|update-notifier|fund|audit|progress|color))$/;
const IDLE_OPTIONS = /^--(loglevel|cache)$/;
const INSTALL_SWITCHES = /^--(ignore-scripts|legacy-peer-deps|force|offline)$/;
const INSTALL_OPTIONS = /^--(before|min-release-age|omit|include)$/;
const REGISTRY_OPTION = /^--(@[\w.-]+:)?registry$/;
export const NPM_ARCHIVE = /\.(tgz|tar\.gz|tar)$/i;

/** `npx` takes options only before the first other word, and `npm exec` anywhere before `--`. */
export function readNpx(given: string[], env: Record<string, unknown>, isNpmExec: boolean): PackageCommand {
  const words = [...given];
  const packages: string[] = [];
  const plain: string[] = [];
  const options: string[] = [];
  const registries: string[] = [];
  const addRegistry = (option: string, url: string): void => {
    registries.push(registryUrl(url));
    options.push(`${option}=${registries.at(-1)}`);
  };
  // Without this, a private package's name would be looked up in the public registry.
  for (const [name, value] of Object.entries(env))
    if (/^npm_config_registry$/i.test(name))
      addRegistry('--registry', typeof value === 'string' ? value : '');

  while (words.length > 0 && (isNpmExec || plain.length === 0)) {
    if (!words[0]!.startsWith('-')) {
      plain.push(words.shift()!);
      continue;
    }
    const { name, inline, value } = takeOption(words);
    if (name === '--') break;
    if (name === '--package' || (name === '-p' && !isNpmExec)) packages.push(value());
    else if (REGISTRY_OPTION.test(name)) addRegistry(name, value());
    else if (INSTALL_OPTIONS.test(name)) options.push(`${name}=${value()}`);
    else if (INSTALL_SWITCHES.test(name)) options.push(inline === undefined ? name : `${name}=${inline}`);
    else if (IDLE_OPTIONS.test(name)) value();
    else if (!IDLE_SWITCHES.test(name)) refuseOption(name, isNpmExec);
  }

  const [first, ...args] = [...plain, ...words];
  if (!first) refuse(packages[0] ? 'Name the command to run after --package.' : 'Name the package to run.');
  const [own = first, ...others] = packages;
  return {
    installer: 'npm',
    requirements: [requirementOf(own), ...others.map(requirementOf)],
    ...{ options, registries, files: [], python: null, args },
    executable: packages.length > 0 ? first : null,
  };
}

function refuseOption(name: string, isNpmExec: boolean): never {
  if (name === '-c' || name === '--call')
    refuse(`${name} runs a shell, which Toolgate does not. Use --package PACKAGE COMMAND ARGUMENTS.`);
  const hint = isNpmExec ? 'put -- before it' : "put it after the package's name";
  refuse(
    `Toolgate installs the package itself, and cannot honour npm's option ${name}. If it is the server's, ${hint}.`,
  );
}

function requirementOf(spec: string): Requirement {
  if (/^(file:|[./~]|[a-z]:[\\/])/i.test(spec) || (NPM_ARCHIVE.test(spec) && !/[:@]/.test(spec)))
    return { name: localPath(spec), isLocal: true, version: '', extras: '' };
  if (/@npm:/.test(spec)) refuse('An alias hides which package is installed. Name the package itself.');
  if (/:|^[^@]+\//.test(spec)) refuseRemote();
  const [, name, version = ''] = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@(.*))?$/.exec(spec) ?? [];
  if (!name) refuse(`"${spec}" is not the name of an npm package.`);
  if (!/^(?!\.)[\w.^~<>=|* +-]*$/.test(version) || NPM_ARCHIVE.test(version))
    refuse(`"${version}" is not a version, range or tag of ${name}.`);
  return { name, isLocal: false, version, extras: '' };
}
