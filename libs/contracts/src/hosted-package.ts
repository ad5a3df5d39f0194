import { readNpx } from './package-commands/npx-command.js';
import { type PackageCommand, refuse } from './package-commands/package-command.js';
import { readUvx } from './package-commands/uvx-command.js';

export interface HostedPackage extends PackageCommand {
  /** That of the server's own package, without its version. */
  name: string;
  /** Differs when another program would run, and not when only a version or the program's arguments do. */
  identity: string;
  /** Differs when a new `installId` is due. */
  installKey: string;
  /** The local files and folders that the installation reads. */
  paths: string[];
}

interface CommandLine {
  command: string;
  args: string[];
  /** A few variables choose the registry, as an option would. */
  env?: Record<string, unknown>;
  /** If they are given, a local package must lie in one. */
  mounts?: { path: string }[];
}

/**
 * The package that a command line of `npx` or `uvx` runs, or null for any other command. What cannot be honoured is
 * refused with `invalid_request`.
 */
export function packageOf({ command, args, env = {}, mounts }: CommandLine): HostedPackage | null {
  const read = readCommand([command, ...args], env);
  if (!read) return null;
  const { installer, requirements, options, registries, files, python, executable } = read;
  const paths = [...requirements.flatMap(({ name, isLocal }) => (isLocal ? name : [])), ...files];
  const outside = paths.find((path) => mounts?.every((mount) => !liesIn(path, mount.path)));
  if (outside) refuse(`${outside} lies in none of the server's mounts. Mount it, or a folder above it.`);
  return {
    ...read,
    name: requirements[0].name,
    identity: JSON.stringify([
      installer,
      requirements.map(({ name }) => name),
      registries,
      files,
      executable,
    ]),
    installKey: JSON.stringify([installer, requirements, options, python]),
    paths,
  };
}

export function liesIn(path: string, folder: string): boolean {
  return `${path}/`.startsWith(`${folder.replace(/\/+$/, '')}/`);
}

function readCommand([command = '', ...args]: string[], env: Record<string, unknown>): PackageCommand | null {
  const program = command.toLowerCase().replace(/^.*[\\/]|\.(cmd|exe|bat|ps1)$/g, '');
  if (program === 'npx') return readNpx(args, env, false);
  if (program === 'uvx') return readUvx(args, env);
  if (program === 'cmd') return readCommand(afterCmd(args), env);
  const start = args.findIndex((word) => !word.startsWith('-'));
  const without = (count: number): string[] => args.toSpliced(start, count);
  if (program === 'npm' && /^(exec|x)$/.test(args[start] ?? '')) return readNpx(without(1), env, true);
  if (program === 'uv' && args[start] === 'tool' && /^(run|uvx)$/.test(args[start + 1] ?? ''))
    return readUvx(without(2), env);
  return null;
}

/** Configurations from Windows say `cmd /c npx …`, some with the whole command as one word. */
function afterCmd(args: string[]): string[] {
  const words = args.slice(args.findIndex((word) => /^\/[ck]$/i.test(word)) + 1);
  return words.length === 1 && !/["&|<>%]/.test(words[0]!) ? words[0]!.trim().split(/\s+/) : words;
}
