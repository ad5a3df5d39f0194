// What the registry and its clients must agree on about a hosted server's program.
import { ToolgateError } from '#contracts/errors';
import type { HostedSecret } from '#contracts/hosted';
import { type HostedPackage, packageOf } from '#contracts/hosted-package';
import { objectOf, sortedJson } from '#contracts/json';

export const SET_BY_SANDBOX =
  /^(HOME|(HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL|AWS)_CA_BUNDLE|GIT_SSL_CAINFO|(PIP|DENO)_CERT|HTTPLIB2_CA_CERTS)$/i;

/** With one of these variables, the same command line runs other code. */
export const CHOOSES_CODE =
  /^(PATH|BASH_ENV|NODE_(OPTIONS|PATH)|LD_\w+|PYTHON(PATH|HOME|WARNINGS|USERBASE)|(PERL5|RUBY)(OPT|LIB)|\w*JAVA\w*_OPTIONS|CLASSPATH)$/i;

type SecretUse = Omit<HostedSecret, 'value'>;

export interface CommandLine {
  command: string;
  args: string[];
  env: Record<string, unknown>;
}

/** Unlike `packageOf`, this refuses nothing, so that a server which a later release would refuse can still be mended. */
export function knownPackageOf({ command, args, env }: CommandLine): HostedPackage | null {
  try {
    return packageOf({ command, args, env });
  } catch (error) {
    if (error instanceof ToolgateError) return null;
    throw error;
  }
}

/** Differs just when a server becomes another program. */
export function identityOf(line: CommandLine): string {
  return knownPackageOf(line)?.identity ?? JSON.stringify([line.command, line.args]);
}

/** Where a secret may go, spelled so that equal uses compare equal. */
export function useOf({ hosts = [], headers = [], expose = false }: Partial<SecretUse>): SecretUse {
  const named = headers.length > 0 || expose ? headers : ['authorization'];
  return { hosts: hosts.toSorted(), headers: named.toSorted(), expose };
}

/** Whether a variable is a secret of which each person enters their own. */
export function isOwnSecret(variable: unknown): boolean {
  return objectOf(variable).grant === 'per_person';
}

/** To send a stored secret elsewhere, or to hand it to other code, would be to read it back. */
export function whyNotKept(name: string, after: CommandLine, before?: CommandLine): string | undefined {
  if (isOwnSecret(after.env[name])) return undefined;
  const stored = before && Object.hasOwn(before.env, name) && before.env[name];
  if (!stored || typeof stored !== 'object' || isOwnSecret(stored))
    return 'give its value, since none is stored';
  const use = useOf(after.env[name] as SecretUse);
  if (sortedJson(useOf(stored)) !== sortedJson(use))
    return 'give its value again, since a stored secret keeps its hosts, headers and expose';
  if (use.expose && codeOf(after) !== codeOf(before))
    return 'give its value again, since it is exposed, and after this change another program would hold it';
  return undefined;
}

/** Differs when other code would run. */
export function codeOf(line: CommandLine): string {
  const found = knownPackageOf(line);
  const choosing = Object.entries(line.env).filter(([name]) => CHOOSES_CODE.test(name));
  // A command that is named beside the package can be an interpreter, whose arguments are code.
  return sortedJson([identityOf(line), found?.executable ? found.args : [], Object.fromEntries(choosing)]);
}
