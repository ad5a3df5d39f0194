import { knownPackageOf } from '#admin/hosted-programs';
import type { ProgramView, SecretView } from '#admin/hosted.schema';
import type { Program } from '#contracts/hosted';
import type { JsonObject } from '#contracts/json';

export function programView(program: Program | null): ProgramView {
  if (!program)
    return {
      command: null,
      args: [],
      env: {},
      allowedHosts: [],
      mounts: [],
      package: null,
      pinnedVersion: null,
    };
  const { command, args, env, secrets, allowedHosts, mounts, pinnedVersion } = program;
  const uses = Object.entries(secrets).map(([name, { secretId, ...use }]) => [name, use] as const);
  const variables = [...Object.entries({ ...env, ...ownSecretsOf(program) }), ...uses].sort(
    ([one], [other]) => (one < other ? -1 : 1),
  );
  return {
    ...{ command, args, env: Object.fromEntries(variables), allowedHosts, mounts },
    ...{ package: knownPackageOf(program)?.name ?? null, pinnedVersion },
  };
}

/** As the API shows them among the variables. */
export function ownSecretsOf({ ownSecrets = {} }: Program): Record<string, SecretView> {
  return Object.fromEntries(
    Object.entries(ownSecrets).map(([name, use]) => [name, { ...use, grant: 'per_person' }]),
  );
}

/** For the audit log, which is kept for good. It gets no variable's value, in case one is a secret after all. */
export function programDetails(program: Program): JsonObject {
  const { env, ...view } = programView(program);
  const names = Object.entries(env).map(([name, value]) => [
    name,
    typeof value === 'string' ? 'plain' : value,
  ]);
  return { ...view, env: Object.fromEntries(names) as JsonObject };
}
