import { createHash, randomUUID } from 'node:crypto';
import {
  CHOOSES_CODE,
  type CommandLine,
  identityOf,
  isOwnSecret,
  knownPackageOf,
  useOf,
  whyNotKept,
} from '#admin/hosted-programs';
import type { ProgramInput, SecretInput } from '#admin/hosted.schema';
import { ToolgateError } from '#contracts/errors';
import type { HostedSecret, Program } from '#contracts/hosted';
import { packageOf } from '#contracts/hosted-package';
import { sortedJson } from '#contracts/json';
import { findCredentialArgument, isLikelyCredential } from '#inspection/likely-credentials';
import { ownSecretsOf } from './program-view.js';

/** Linux gives a program's arguments and environment little room, and every executor keeps them in memory. */
const MAX_BYTES = 100_000;

export interface ProgramPlan {
  /** With the secrets that it keeps. */
  program: Program;
  /** By the name of their variable. They have yet to be written to Vault. */
  newSecrets: [name: string, secret: HostedSecret][];
}

/** A hosted server's `url`. Its origin changes just when the server becomes another program. */
export function addressOf(line: CommandLine): string {
  return `stdio://${createHash('sha256').update(identityOf(line)).digest('hex').slice(0, 32)}`;
}

export function planProgram(input: ProgramInput, stored?: Program): ProgramPlan {
  const before = stored && { ...stored, env: { ...stored.env, ...stored.secrets, ...ownSecretsOf(stored) } };
  const line = {
    command: input.command ?? before!.command,
    args: input.args ?? before?.args ?? [],
    env: input.env ?? before?.env ?? {},
    mounts: input.mounts?.map(({ path, writable = false }) => ({ path, writable })) ?? before?.mounts ?? [],
  };
  if (Buffer.byteLength(JSON.stringify(line)) > MAX_BYTES)
    throw invalid(`args and env: together they must be at most ${MAX_BYTES / 1000} kB.`);
  refuseCredentials(input, stored);
  const isInstalled = before && knownPackageOf(before)?.installKey === knownPackageOf(line)?.installKey;
  // This refuses a command line that cannot be honoured.
  if (input.command ?? input.args ?? input.env ?? input.mounts) packageOf(line);
  const program: Program = {
    ...{ ...line, env: {}, secrets: {} },
    allowedHosts: input.allowedHosts ?? before?.allowedHosts ?? [],
    installId: isInstalled ? before.installId : randomUUID(),
    pinnedVersion: isInstalled ? before.pinnedVersion : null,
    ...(stored?.homesEmptiedAt && { homesEmptiedAt: stored.homesEmptiedAt }),
  };
  const newSecrets: ProgramPlan['newSecrets'] = [];
  for (const [name, given] of Object.entries<string | SecretInput>(line.env)) {
    if (typeof given === 'string') program.env[name] = given;
    else if (CHOOSES_CODE.test(name))
      throw invalid(`env.${name}: this says which code runs, so it cannot be a secret.`);
    else if (isOwnSecret(given)) (program.ownSecrets ??= {})[name] = useOf(given);
    else if (given.value !== undefined) newSecrets.push([name, { ...useOf(given), value: given.value }]);
    else {
      const reason = whyNotKept(name, line, before);
      if (reason) throw new ToolgateError('credential_required', `env.${name}: ${reason}.`);
      program.secrets[name] = stored!.secrets[name]!;
    }
  }
  return { program, newSecrets };
}

/** What is stored already passes, so that a better detector never stands in the way of another change. */
function refuseCredentials({ command, args = [], env = {} }: ProgramInput, stored?: Program): void {
  for (const [name, value] of Object.entries(env)) {
    if (typeof value === 'string' && stored?.env[name] !== value && isLikelyCredential(name, value))
      throw invalid(
        `env.${name}: this looks like a credential, and plain variables are readable. Give it as a secret: { "value": …, "hosts": [where it may be sent] }, or { "value": …, "expose": true } if the program must hold it.`,
      );
  }
  const at = sortedJson(args) === sortedJson(stored?.args ?? []) ? -1 : findCredentialArgument(args);
  const field = at >= 0 ? `args.${at}` : isLikelyCredential('', command ?? '') && 'command';
  if (field)
    throw invalid(
      `${field}: this looks like a credential, and the command line is readable. Give it as a secret in env, under the name that the program reads.`,
    );
}

function invalid(message: string): ToolgateError {
  return new ToolgateError('invalid_request', message);
}
