import type { ServerView } from '#admin/server.schema';
import { describeUse } from '../api/hosted-secrets.js';
import { shellWord } from '../terminal/output.js';

export const commandLineOf = ({ command, args }: ServerView): string =>
  [command!, ...args].map(shellWord).join(' ');

/** For a person to read: without the fields of the other kind of server. */
export function shownServer(server: ServerView): object {
  const { url, auth, headers, droppedAuth, clientKey, clientCertificate, ...hosted } = server;
  const { command, args, env, allowedHosts, mounts, package: name, pinnedVersion, ...remote } = server;
  if (!command) return remote;
  const { args: inCommand, ...others } = hosted;
  const variables = Object.entries(env).map(
    ([key, each]) => [key, typeof each === 'string' ? each : `a secret that ${describeUse(each)}`] as const,
  );
  return {
    ...others,
    command: commandLineOf(server),
    env: Object.fromEntries(variables),
    mounts: mounts.map(({ path, writable }) => `${path} (${writable ? 'writable' : 'read-only'})`),
  };
}
