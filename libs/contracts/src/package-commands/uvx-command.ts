import {
  localPath,
  type PackageCommand,
  refuse,
  refuseRemote,
  registryUrl,
  type Requirement,
  takeOption,
} from './package-command.js';

const LONG_NAMES: Record<string, string> = {
  '-w': '--with',
  '-p': '--python',
  '-i': '--index-url',
  '-f': '--find-links',
  '-c': '--constraints',
};
/** They are about logs, the cache and other installations, none of which one here has. */
const IDLE_SWITCHES =
  /^(-q+|-v+|-[nU]|--(quiet|verbose|isolated|refresh|reinstall|upgrade|no-cache|no-progress|no-config|no-env-file|native-tls|system-certs|compile-bytecode|no-python-downloads|no-managed-python))$/;
const IDLE_OPTIONS = /^--(color|cache-dir|link-mode|python-preference|(refresh|reinstall|upgrade)-package)$/;
const INSTALL_SWITCHES = /^--(offline|no-index|no-build|no-sources|no-build-isolation)$/;
const INSTALL_OPTIONS = /^--(prerelease|resolution|exclude-newer|index-strategy|torch-backend)$/;
const INDEX_OPTIONS = /^--(index|default-index|index-url|extra-index-url|find-links)$/;
const FILE_OPTIONS = /^--(with-requirements|constraints|overrides)$/;
/** Without these, a private package's name would be looked up in the public index. */
const VARIABLES = ['DEFAULT_INDEX', 'INDEX', 'INDEX_URL', 'EXTRA_INDEX_URL', 'FIND_LINKS', 'PYTHON'];
export const PYTHON_ARCHIVE = /\.(whl|tar\.gz|zip)$/i;
const NAMED = /^([a-z\d](?:[\w.-]*[a-z\d])?)\s*(\[[\w.,\s-]*\])?\s*(.*)$/is;
const SPECIFIERS = /^((===?|~=|!=|[<>]=?)[\w.*+!-]+(,|$))*$/;

/** Python takes `My.Server` and `my-server` for the same package. */
export function normalPythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

export function readUvx(given: string[], env: Record<string, unknown>): PackageCommand {
  const words = [...optionsIn(env, given), ...given];
  const others: Requirement[] = [];
  const options: string[] = [];
  const registries: string[] = [];
  const files: string[] = [];
  let from: string | undefined;
  let python: string | null = null;

  while (words[0]?.startsWith('-')) {
    // A short option may have its value joined to it, as in -p3.12.
    words[0] = words[0].replace(/^(-[wpifc])(?=[^=])/, '$1=');
    const { name: spelt, value } = takeOption(words);
    const name = LONG_NAMES[spelt] ?? spelt;
    if (name === '--') break;
    if (name === '--from') from = value();
    else if (name === '--python') python = value();
    else if (name === '--with' || name === '--with-editable')
      others.push(...splitRequirements(value()).map(requirementOf));
    else if (INDEX_OPTIONS.test(name) || FILE_OPTIONS.test(name)) {
      const place = value();
      const isUrl = INDEX_OPTIONS.test(name) && /^(?!file:)\w+:\/\//i.test(place);
      const checked = isUrl ? registryUrl(place) : localPath(place);
      (isUrl ? registries : files).push(checked);
      options.push(`${name === '--with-requirements' ? '--requirements' : name}=${checked}`);
    } else if (INSTALL_OPTIONS.test(name)) options.push(`${name}=${value()}`);
    else if (INSTALL_SWITCHES.test(name)) options.push(name);
    else if (IDLE_OPTIONS.test(name)) value();
    else if (!IDLE_SWITCHES.test(name)) refuseOption(name);
  }

  const [first, ...args] = words;
  if (!first) refuse(from ? 'Name the command to run after --from.' : 'Name the package to run.');
  const common = { installer: 'uv' as const, options, registries, files, args };
  if (from) return { ...common, python, requirements: [requirementOf(from), ...others], executable: first };
  // To uvx this is the interpreter, and no package.
  const interpreter = /^python@?([\d.]*)$/.exec(first);
  if (!interpreter)
    return { ...common, python, requirements: [requirementOf(first), ...others], executable: null };
  const [own = refuse('"uvx python" names no package. Use python3 as the command.'), ...rest] = others;
  return { ...common, python: interpreter[1] || python, requirements: [own, ...rest], executable: 'python' };
}

function optionsIn(env: Record<string, unknown>, given: string[]): string[] {
  return VARIABLES.flatMap((variable) => {
    const value = env[`UV_${variable}`];
    const option = `--${variable.toLowerCase().replaceAll('_', '-')}`;
    if (value === undefined || given.some((word) => word.split('=')[0] === option)) return [];
    if (typeof value !== 'string')
      refuse(`UV_${variable} cannot be a secret, since an installation gets none.`);
    return value.split(/\s+/).flatMap((each) => (each ? `${option}=${each}` : []));
  });
}

function refuseOption(name: string): never {
  if (name === '--env-file') refuse("Give the variables of --env-file in the server's env instead.");
  refuse(
    `Toolgate installs the package itself, and cannot honour uv's option ${name}. If it is the server's, put it after the package's name.`,
  );
}

/** A comma begins another requirement, unless it is among extras or between two bounds of a version. */
function splitRequirements(list: string): string[] {
  return list.split(/,(?![^[]*\])(?!\s*[<>=!~])/).map((each) => each.trim());
}

function requirementOf(spec: string): Requirement {
  if (/(^|[\s@])(git\+|(?!file:)[a-z]+:\/\/)/i.test(spec)) refuseRemote();
  if (/^(file:|[./~]|[a-z]:[\\/])/i.test(spec) || (PYTHON_ARCHIVE.test(spec) && !spec.includes('@'))) {
    const [, path = '', extras = ''] = /^(.*?)(\[[\w.,-]*\])?$/s.exec(spec)!;
    return { name: localPath(path), isLocal: true, version: '', extras };
  }
  const [, name, spacedExtras = '', rest = ''] = NAMED.exec(spec) ?? [];
  if (!name) refuse(`"${spec}" is not the name of a Python package.`);
  const extras = spacedExtras.replace(/\s/g, '');
  const at = /^@\s*(.*)$/s.exec(rest)?.[1];
  if (at && /^(file:|[./~])/i.test(at)) return { name: localPath(at), isLocal: true, version: '', extras };
  const version = at === 'latest' ? '' : at === undefined ? rest.replace(/\s/g, '') : `==${at}`;
  if (!SPECIFIERS.test(version) || /(^|,)\W+[a-uw-z]/i.test(version))
    refuse(`"${rest}" is not a version or range of ${name}.`);
  return { name: normalPythonName(name), isLocal: false, version, extras };
}
