import { type CommandLine, isOwnSecret, whyNotKept } from '#admin/hosted-programs';
import { type ProgramInput, secretSchema } from '#admin/hosted.schema';
import { ToolgateError } from '#contracts/errors';
import { packageOf } from '#contracts/hosted-package';
import { findCredentialArgument, isLikelyCredential } from '#inspection/likely-credentials';
import type { Connection } from './workspace-model.js';

type Program = CommandLine & Required<Pick<Connection, 'env' | 'allowedHosts' | 'mounts'>>;

/** Undefined unless it is a hosted server. */
export function programOf({ command, args, env, allowedHosts, mounts }: Partial<Connection> = {}):
  Program | undefined {
  return command
    ? { command, args: args!, env: env!, allowedHosts: allowedHosts!, mounts: mounts! }
    : undefined;
}

/** The variables whose values the registry lacks, or would not keep. */
export function variablesNeeded(after: Connection, before?: Connection): string[] {
  const program = programOf(after);
  return Object.entries(program?.env ?? {}).flatMap(([name, value]) =>
    typeof value === 'object' && whyNotKept(name, program!, programOf(before)) ? name : [],
  );
}

export function programRequestOf(
  after: Connection,
  valueOf: (name: string) => string | undefined,
): ProgramInput {
  const program = programOf(after)!;
  const variables = Object.entries(program.env).map(([name, each]) => [
    name,
    typeof each === 'string' ? each : { ...each, value: valueOf(name) },
  ]);
  return { ...program, env: Object.fromEntries(variables) as ProgramInput['env'] };
}

/** Says what is wrong with a secret's value, if anything, without quoting it. */
export function faultOfVariable(
  name: string,
  value: string,
  { env }: Partial<Connection>,
): string | undefined {
  const use = env![name.slice(name.lastIndexOf('.') + 1)] as object;
  const issue = secretSchema.safeParse({ ...use, value }).error?.issues[0];
  return issue && `${name}: ${issue.message}`;
}

/** What the registry would refuse of a hosted server. */
export function* programFaults(
  server: Connection,
  before?: Connection,
): Generator<[field: string[], message: string]> {
  const program = programOf(server)!;
  if (server.url) yield [['url'], 'a server has either a url or a command'];
  if (server.auth.type !== 'none') yield [['auth'], 'a hosted server has its secrets in env'];
  if (Object.keys(server.headers!).length > 0) yield [['headers'], 'a hosted server has its settings in env'];
  if (server.sessionMode === 'shared' && Object.values(program.env).some(isOwnSecret))
    yield [['sessionMode'], 'people with credentials of their own cannot share a session'];
  for (const [name, value] of Object.entries(program.env))
    if (typeof value === 'string' && value !== before?.env?.[name] && isLikelyCredential(name, value))
      yield [
        ['env', name],
        'this looks like a credential; write { hosts: [HOST] } or { expose: true }, and apply asks for it',
      ];
  if (findCredentialArgument(program.args) >= 0 && program.args.join() !== before?.args?.join())
    return yield [['args'], 'one looks like a credential; make it a secret in env'];
  try {
    packageOf(program);
  } catch (error) {
    if (!(error instanceof ToolgateError)) throw error;
    yield [['args'], error.message];
  }
}
