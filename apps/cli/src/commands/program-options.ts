import type { Command } from 'commander';
import { isOwnSecret, whyNotKept } from '#admin/hosted-programs';
import type { ProgramInput, ProgramView } from '#admin/hosted.schema';
import { readAllowedHost } from '#contracts/allowed-hosts';
import {
  exposedName,
  givenUse,
  nameAt,
  type SecretOptions,
  type SecretUse,
  wellKnownUse,
} from '../api/hosted-secrets.js';
import { CliError } from '../terminal/cli-error.js';
import { requireSecrets } from '../terminal/prompts.js';
import type { Terminal } from '../terminal/terminal.js';
import { list } from './options.js';

export interface ProgramOptions extends SecretOptions {
  env?: Record<string, string>;
  secretsFromEnv?: boolean;
  /** Of the secrets that these options name. */
  grant?: SecretUse['grant'] | null;
  allowHost?: string[];
  mount?: ProgramView['mounts'];
  removeEnv?: string[];
  removeHost?: string[];
  removeMount?: string[];
}

const NO_PROGRAM = { command: '', args: [], env: {}, allowedHosts: [], mounts: [] };

export function withProgramOptions(command: Command): Command {
  return command
    .option('--env <name=value>', 'hosted: a variable that is no secret', variable)
    .option(
      '--secret <name@hosts>',
      'hosted: a secret that goes only to these hosts, which are allowed',
      nameAt,
    )
    .option('--secret-header <name@headers>', 'hosted: its headers, in place of Authorization', nameAt)
    .option('--expose <name>', 'hosted: a secret that the program holds itself', exposedName)
    .option('--secrets-from-env', 'hosted: take their values from your environment, and do not ask')
    .option('--allow-host <hosts>', 'hosted: let it reach these, each a host or host:port', list)
    .option('--mount <path>', 'hosted: let it read this folder, or with PATH:rw write it too', mount);
}

export function withRemovalOptions(command: Command): Command {
  return command
    .option('--remove-env <names>', 'hosted: take these variables or secrets away', list)
    .option('--remove-host <hosts>', 'hosted: no longer allow these', list)
    .option('--remove-mount <paths>', 'hosted: no longer mount these', list);
}

export function namesSecrets({ secret, secretHeader, expose }: ProgramOptions): boolean {
  return [secret, secretHeader, expose].some(Boolean);
}

export function hasProgramOptions(options: ProgramOptions): boolean {
  const { env, secret, secretHeader, expose, allowHost, mount, removeEnv, removeHost, removeMount } = options;
  return [env, secret, secretHeader, expose, allowHost, mount, removeEnv, removeHost, removeMount].some(
    Boolean,
  );
}

/** The API replaces each field as a whole, so this adds the options to what is stored. It asks for the secrets. */
export async function programOf(
  terminal: Terminal,
  words: string[],
  options: ProgramOptions,
  stored: Omit<ProgramView, 'package' | 'pinnedVersion'> = NO_PROGRAM,
): Promise<ProgramInput> {
  const before = { ...stored, command: stored.command! };
  const [command, ...args] = words.length > 0 ? words : [before.command, ...before.args];
  const keptNames = without(Object.keys(before.env), options.removeEnv, 'variable');
  const kept = Object.fromEntries(keptNames.map((name) => [name, before.env[name]!]));
  const uses = usesOf(options, kept);
  const line = { command: command!, args, env: { ...kept, ...options.env, ...uses } };
  const removedHosts = options.removeHost?.map((host) => readAllowedHost(host) ?? host);
  const hosts = without(before.allowedHosts, removedHosts, 'allowed host');
  const paths = without(
    before.mounts.map(({ path }) => path),
    options.removeMount,
    'mount',
  );
  const mounts = [...before.mounts.filter(({ path }) => paths.includes(path)), ...(options.mount ?? [])];

  const needed = Object.entries(line.env).flatMap(([name, each]) =>
    typeof each === 'object' &&
    !isOwnSecret(each) &&
    (Object.hasOwn(uses, name) || whyNotKept(name, line, before))
      ? name
      : [],
  );
  const values = options.secretsFromEnv
    ? needed.map((name) => fromEnvironment(terminal, name))
    : await requireSecrets(terminal, needed);
  needed.forEach(
    (name, at) => (line.env[name] = { ...(line.env[name] as SecretUse), value: values[at] } as SecretUse),
  );
  return {
    ...line,
    allowedHosts: [
      ...hosts,
      ...(options.allowHost ?? []),
      ...Object.values(uses).flatMap((use) => use.hosts ?? []),
    ],
    mounts: [...new Map(mounts.map((each) => [each.path, each])).values()],
  };
}

/** A name alone gives a stored secret a new value, and a well-known one its usual hosts. */
function usesOf(options: ProgramOptions, kept: ProgramView['env']): Record<string, SecretUse> {
  const { env = {}, secret = {}, secretHeader = {}, expose = [] } = options;
  const uses = [...Object.keys({ ...secret, ...secretHeader }), ...expose].map(
    (name): [string, SecretUse] => {
      if (Object.hasOwn(env, name))
        throw new CliError('invalid', `${name} is given both with --env and as a secret.`);
      const stored = typeof kept[name] === 'object' && !kept[name].expose ? kept[name] : undefined;
      const use = givenUse(options, name) ?? stored ?? wellKnownUse(name, Object.keys({ ...kept, ...env }));
      if (!use)
        throw new CliError(
          'invalid',
          `Say where ${name} may be sent, with --secret ${name}@HOST. If the program must hold it, use --expose ${name}.`,
        );
      const headers = use.expose ? undefined : (secretHeader[name] ?? stored?.headers ?? use.headers);
      const grant = options.grant ?? (isOwnSecret(kept[name]) ? 'per_person' : undefined);
      return [name, { ...use, headers, grant }];
    },
  );
  return Object.fromEntries(uses);
}

function fromEnvironment({ env }: Terminal, name: string): string {
  if (!env[name]) throw new CliError('invalid', `${name} is not set in your environment.`);
  return env[name];
}

function without(items: string[], removed: string[] | undefined, noun: string): string[] {
  const unknown = removed?.find((item) => !items.includes(item));
  if (unknown) throw new CliError('invalid', `The server has no ${noun} "${unknown}".`);
  return items.filter((item) => !removed?.includes(item));
}

function variable(text: string, before: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new CliError('invalid', '--env takes NAME=VALUE.');
  return { ...before, [name]: value! };
}

function mount(text: string, before: ProgramView['mounts'] = []): ProgramView['mounts'] {
  return [...before, { path: text.replace(/(?<=.)\/*(:r[ow])?$/, ''), writable: text.endsWith(':rw') }];
}
