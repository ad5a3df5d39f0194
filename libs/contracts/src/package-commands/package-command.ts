import { ToolgateError } from '../errors.js';

/** One package to install. */
export interface Requirement {
  /** Without its version. That of a local package is its path. */
  name: string;
  isLocal: boolean;
  /** A version, range or tag, as the installer spells it. Empty for any. */
  version: string;
  /** Such as `[cli]`, for Python. */
  extras: string;
}

/** What a command line of `npx` or `uvx` asks for. */
export interface PackageCommand {
  installer: 'npm' | 'uv';
  /** The first is the server's own, whose version is pinned. */
  requirements: [Requirement, ...Requirement[]];
  /** For the installer, each as `--name` or `--name=value`. */
  options: string[];
  /** The URLs of the registries that the options name. */
  registries: string[];
  /** The local files that the options name. */
  files: string[];
  /** The Python that is asked for, in uv's words. */
  python: string | null;
  /** Null for the one that the package calls its own. */
  executable: string | null;
  args: string[];
}

export function refuse(message: string): never {
  throw new ToolgateError('invalid_request', message);
}

/** Takes the option at the start of `words`. Its value, if it is asked for, follows a `=` or is the next word. */
export function takeOption(words: string[]): { name: string; inline?: string; value(): string } {
  const [, name = '', inline] = /^([^=]*)(?:=(.*))?$/s.exec(words.shift()!)!;
  const value = (): string => inline ?? words.shift() ?? refuse(`The option ${name} needs a value.`);
  return { name, inline, value };
}

export function localPath(given: string): string {
  const path = /^file:/i.test(given) ? pathOfUrl(given) : given;
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  if (!path.startsWith('/') || parts.includes('..'))
    refuse(`Give "${given}" as a full path on the runner, such as /srv/packages/name, with no "..".`);
  return `/${parts.join('/')}`;
}

function pathOfUrl(url: string): string {
  const path = url.replace(/^file:(\/\/(localhost)?)?/i, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export function registryUrl(given: string): string {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol)) refuse('A registry must be given as an http or https URL.');
  if (url.username || url.password || url.search)
    refuse("A registry's URL must hold no credentials or query, since a package's scripts could read them.");
  return url.href;
}

export function refuseRemote(): never {
  // The URL may hold a token, so it is not quoted.
  refuse(
    'A package cannot be installed from git or a URL, since it would have no version to pin. ' +
      'Name a package of the registry, or put a copy in a mount and give its path.',
  );
}
