import path from 'node:path/posix';
import { CHOOSES_CODE } from '#admin/hosted-programs';
import type { Hosting, ProgramInput, ProgramView } from '#admin/hosted.schema';
import { ToolgateError } from '#contracts/errors';
import { type HostedPackage, liesIn, packageOf } from '#contracts/hosted-package';
import { findCredentialArgument, isLikelyCredential } from '#inspection/likely-credentials';
import {
  describeUse,
  givenUse,
  type SecretOptions,
  type SecretUse,
  wellKnownUse,
} from '../api/hosted-secrets.js';
import { staysLocal } from './entry-program.js';
import { hasPlaceholder, looksLikeToken, PLACEHOLDER } from './placeholder-syntax.js';
import type { RemoteServer } from './remote-server.js';

type Program = NonNullable<RemoteServer['program']>;

const CONTAINERS = /^(docker|podman|nerdctl|container)(\.exe)?$/i;
const INTERPRETERS = /^(node|python3?)$/;
const FILE = /\.(db|sqlite3?|duckdb|jsonl?|ya?ml|toml|ini|conf|csv|txt|md|pem|tgz|tar\.gz|whl|zip)$/i;
const PATH = /^(\/|~(\/|$)|\.\.?(\/|\\|$)|[a-z]:[\\/])/i;

export interface HostingOptions extends SecretOptions {
  writableMounts?: boolean;
}

/** What a program needs on the gateway that its entry does not say. */
export interface HostedPlan {
  command: string;
  /** Safe to show: the package, or the program's name. */
  title: string;
  mounts: ProgramView['mounts'];
  /** By the name of their variable. One whose hosts are not known has no use yet. */
  secrets: Map<string, SecretUse | undefined>;
}

/** Throws for an entry that cannot work on the gateway. */
export function planHosting(
  program: Program,
  label: string,
  hosting: Hosting,
  options: HostingOptions,
): HostedPlan {
  const name = program.command.replace(/^.*[\\/]/, '');
  if (CONTAINERS.test(name)) throw staysLocal('Toolgate runs no containers.');
  if (hosting.refusal) throw staysLocal(hosting.refusal);
  if (
    findCredentialArgument(program.args) >= 0 ||
    program.args.some((word) => looksLikeToken(word) && !PATH.test(word))
  )
    throw staysLocal(
      'An argument looks like a credential, and a hosted server takes those only in its variables.',
    );
  if (program.args.some(hasPlaceholder)) throw staysLocal('An argument has a placeholder.');

  const secrets = secretsOf(program, label, options);
  const plain = program.env.filter(([variable]) => !secrets.has(variable));
  const found = readPackage(program);
  const script = INTERPRETERS.test(name)
    ? program.args.find((word) => !word.startsWith('-'))
    : program.command;
  const isPermitted = (place: string): boolean =>
    place.startsWith('/') && hosting.mountFolders.some((folder) => liesIn(path.normalize(place), folder));
  if (!found && !isPermitted(path.dirname(script ?? '.')))
    throw staysLocal('It is no package of npx or uvx, and lies in no folder that Toolgate may mount.');

  const code = found ? found.paths.map(folderOf) : [path.dirname(script!)];
  const data = [
    ...(found?.args ?? program.args).map((word) => word.replace(/^--?[\w-]+=/, '')),
    ...plain.map(([, value]) => value),
  ]
    .filter((word) => PATH.test(word) && word !== script)
    .map(folderOf);
  if (![...code, ...data].every(isPermitted))
    throw staysLocal(
      `It names a file or folder that Toolgate may not mount. The operator permits ${hosting.mountFolders.join(', ') || 'none'}.`,
    );
  const mounts = new Map([
    ...code.map((place) => [path.resolve(place), false] as const),
    ...data.map((place) => [path.resolve(place), options.writableMounts ?? false] as const),
  ]);
  return {
    // The client's own path to an interpreter means nothing on the runner.
    command: !found && INTERPRETERS.test(name) ? name.replace(/^python$/, 'python3') : program.command,
    title: found ? `${found.installer === 'npm' ? 'npx' : 'uvx'} ${found.name}` : name,
    mounts: [...mounts]
      .filter(([place]) => !mounts.keys().some((other) => other !== place && liesIn(place, other)))
      .map(([place, writable]) => ({ path: place, writable })),
    secrets,
  };
}

/** Only folders are mounted, and the runner's are not at hand, so a file is told by its ending. */
function folderOf(place: string): string {
  return place.startsWith('/') && FILE.test(place) ? path.dirname(place) : place;
}

function readPackage({ command, args, env }: Program): HostedPackage | null {
  try {
    return packageOf({ command, args, env: Object.fromEntries(env) });
  } catch (error) {
    throw error instanceof ToolgateError ? staysLocal(error.message) : error;
  }
}

function secretsOf({ env }: Program, label: string, options: SecretOptions): HostedPlan['secrets'] {
  const named = [...Object.keys(options.secret ?? {}), ...(options.expose ?? [])];
  const secrets: HostedPlan['secrets'] = new Map();
  for (const [name, value] of env) {
    const [own, names] = [`${label}.${name}`, env.map(([each]) => each)];
    const isNamed = named.includes(own) || named.includes(name);
    if (value === '' || CHOOSES_CODE.test(name) || !(isNamed || seemsSecret(name, value))) continue;
    const use = givenUse(options, own) ?? givenUse(options, name) ?? wellKnownUse(name, names);
    secrets.set(name, use && withHeaders(use, label, name, options));
  }
  return secrets;
}

export function withHeaders(
  use: SecretUse,
  label: string,
  name: string,
  { secretHeader }: SecretOptions,
): SecretUse {
  const headers = secretHeader?.[`${label}.${name}`] ?? secretHeader?.[name] ?? use.headers;
  return use.expose ? use : { ...use, headers };
}

/** This errs further toward secrets than the API does, since nobody has said that these values are readable. */
function seemsSecret(name: string, value: string): boolean {
  const placeholders = [...value.matchAll(PLACEHOLDER)].map((match) => match[2]!);
  if (placeholders.length > 0)
    return (
      [name, ...placeholders].some((each) => isLikelyCredential(each, 'any-random-value-1')) ||
      isLikelyCredential(name, value.replace(PLACEHOLDER, 'any-random-value'))
    );
  return (
    isLikelyCredential(name, value) || (looksLikeToken(value) && !/_IDS?$/i.test(name) && !PATH.test(value))
  );
}

export function notesOf({ secrets, mounts }: HostedPlan): string[] {
  const hasHosts = secrets.values().some((use) => !use?.expose);
  return [
    ...[...secrets].map(([name, use]) =>
      use ? `${name} is a secret that ${describeUse(use)}.` : `Asks where ${name} may be sent.`,
    ),
    ...mounts.map((each) => `Mounts ${each.path}, ${each.writable ? 'writable' : 'read-only'}.`),
    ...(hasHosts ? [] : ['It reaches no host until one is allowed.']),
  ];
}

/** `program` has its placeholders filled in, and each secret of the plan has its use. */
export function requestOf({ args, env }: Program, { command, mounts, secrets }: HostedPlan): ProgramInput {
  const variables = env.map(
    ([name, value]) => [name, secrets.has(name) ? { ...secrets.get(name), value } : value] as const,
  );
  const allowedHosts = [...secrets.values()].flatMap((use) => use?.hosts ?? []);
  return { command, args, env: Object.fromEntries(variables), allowedHosts, mounts };
}
