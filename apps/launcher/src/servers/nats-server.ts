import path from 'node:path';
import { LOCAL_INBOX, platformPermissions } from '#contracts/platform-api';
import { type ServiceName, serviceNames } from '#contracts/services';
import type { NatsPasswords } from '../home/home-state.js';
import { FEWER_COLLECTIONS, isAtLeast, natsProgram } from '../programs/program-catalog.js';
import { describeProgram, locateProgram } from '../programs/program-locator.js';
import { checkJetStream } from '../provisioning/nats-provisioner.js';
import { serviceUserName, serviceUsers } from '../provisioning/nats-users.js';
import { LOOPBACK } from '../system/ports.js';
import { writePrivateFile } from '../system/private-file.js';
import { recordOf } from '../system/per-service.js';
import { privateFolder, type StackContext } from '../home/stack-context.js';
import { mindNats } from './nats-minder.js';
import { CONTAINER_FOLDER, CONTAINER_HOST, startContainer } from './server-container.js';

export interface NatsUrls {
  services: Record<ServiceName, string>;
  /** For a platform of the workspace `default`. */
  platform: string;
  /** Has all rights, and is given to no service. */
  admin: string;
}

const ADMIN_USER = 'admin';
const PLATFORM_USER = 'platform-default';
/**
 * The streams have limits of their own. Left to itself, NATS allows them three quarters of the room that is free as it
 * starts, and does not load those whose limits exceed that: a restart on a well-filled disk would hide their messages.
 */
const MAX_FILE_STORE = 2 ** 40;
/** NATS sends a silent replica its share of the calls until two pings are unanswered. Its own interval is two minutes. */
const PING_INTERVAL = '10s';

export async function startNats(context: StackContext): Promise<NatsUrls> {
  const folder = privateFolder(context.home, 'nats');
  const program = natsProgram();
  const located = await locateProgram(program, { ...context, signal: context.supervisor.signal });
  context.onProgress(`Starting ${describeProgram(program, located)}`);

  const port = await context.state.portFor('nats');
  const passwords = context.state.values.natsPasswords;
  const urls = natsUrls(`${LOOPBACK}:${port}`, passwords);

  const isLocal = located.kind === 'local';
  const seenAs = isLocal ? folder : CONTAINER_FOLDER;
  // An acknowledged audit record should survive a power cut, which servers before 2.10 cannot promise.
  const canSync = !isLocal || isAtLeast(located.version, 2, 10);
  const listen = `${isLocal ? LOOPBACK : CONTAINER_HOST}:${port}`;
  writePrivateFile(path.join(folder, 'nats.conf'), natsConfiguration(seenAs, listen, passwords, canSync));

  const args = ['--config', `${seenAs}/nats.conf`];
  const isReady = (): Promise<boolean> =>
    checkJetStream(urls.admin).then(
      () => true,
      () => false,
    );
  if (isLocal) {
    const command = located.executable;
    const server = context.supervisor.add({
      name: 'nats',
      tier: 'server',
      command,
      args,
      env: { ...program.env, ...FEWER_COLLECTIONS },
      isReady,
    });
    await server.start();
    if (context.restartCrashed) void mindNats(server, { url: urls.admin, folder }, context);
  } else {
    const { image } = located;
    await startContainer(
      {
        name: 'nats',
        image,
        command: ['nats-server', ...args],
        env: FEWER_COLLECTIONS,
        folder,
        port,
        isReady,
      },
      context,
    );
  }
  return urls;
}

export function natsUrls(address: string, passwords: NatsPasswords): NatsUrls {
  const url = (user: string, password: string): string => `nats://${user}:${password}@${address}`;
  return {
    services: recordOf(serviceNames, (service) => url(serviceUserName(service), passwords[service])),
    platform: url(PLATFORM_USER, passwords.platform),
    admin: url(ADMIN_USER, passwords.admin),
  };
}

export function natsConfiguration(
  folder: string,
  listen: string,
  passwords: NatsPasswords,
  canSync = true,
): string {
  const users = [
    { user: ADMIN_USER, password: passwords.admin },
    ...serviceUsers(passwords),
    {
      user: PLATFORM_USER,
      password: passwords.platform,
      permissions: platformPermissions(LOCAL_INBOX.workspace, LOCAL_INBOX.prefix),
    },
  ];
  const jetstream = {
    store_dir: folder,
    max_file_store: MAX_FILE_STORE,
    ...(canSync && { sync_interval: 'always' }),
  };
  return JSON.stringify(
    { listen, ping_interval: PING_INTERVAL, jetstream, authorization: { users } },
    null,
    2,
  );
}
