import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { reasonOf, SetupError } from '#bootstrap/setup-error';
import { serviceNames, type ServiceName } from '#contracts/services';
import { freePort } from '../system/ports.js';
import { writePrivateFile } from '../system/private-file.js';
import { databaseServices, type DatabaseService, recordOf } from '../system/per-service.js';

type ServerName = 'postgres' | 'nats' | 'vault';

const NATS_USERS = [...serviceNames, 'platform', 'admin'] as const;
export type NatsPasswords = Record<(typeof NATS_USERS)[number], string>;

interface State {
  adminKey: string;
  postgresPassword: string;
  rolePasswords: Record<DatabaseService, string>;
  natsPasswords: NatsPasswords;
  vaultSecretIds: Record<ServiceName, string>;
  /** 'pending' from just before Vault's first start until its keys are saved. */
  vaultKeys?: 'pending' | { unsealKey: string; rootToken: string };
  ports: Partial<Record<ServerName, number>>;
}

export const randomSecret = (): string => randomBytes(24).toString('hex');
export const randomAdminKey = (): string => `tg_admin_${randomBytes(32).toString('base64url')}`;

/** The secrets and ports of a home: made on the first start, and saved before anything uses them. */
export class HomeState {
  readonly file: string;
  private state: State;

  constructor(home: string) {
    this.file = path.join(home, 'secrets.json');
    this.state = existsSync(this.file) ? this.read() : HomeState.generate();
    // An older home has one NATS password that all services knew. No user keeps that one.
    const saved: Partial<NatsPasswords> = this.state.natsPasswords;
    const secretIds: Partial<State['vaultSecretIds']> = this.state.vaultSecretIds;
    this.update({
      natsPasswords: recordOf(NATS_USERS, (user) => saved[user] ?? randomSecret()),
      vaultSecretIds: recordOf(serviceNames, (service) => secretIds[service] ?? randomSecret()),
    });
  }

  get values(): Readonly<State> {
    return this.state;
  }

  update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    writePrivateFile(this.file, `${JSON.stringify(this.state, null, 2)}\n`);
  }

  /** The same port as last time while it is free, so that a platform's NATS URL outlives a restart. */
  async portFor(server: ServerName): Promise<number> {
    const port = await freePort(this.state.ports[server]);
    if (port !== this.state.ports[server]) this.update({ ports: { ...this.state.ports, [server]: port } });
    return port;
  }

  private read(): State {
    try {
      return JSON.parse(readFileSync(this.file, 'utf8')) as State;
    } catch (error) {
      // A parser's message quotes the text, which is secret.
      const reason = error instanceof Error && 'code' in error ? reasonOf(error) : 'it is not JSON';
      throw new SetupError(
        `Cannot read ${this.file} (${reason}): restore it, or set TOOLGATE_HOME to a new folder.`,
      );
    }
  }

  private static generate(): State {
    return {
      adminKey: randomAdminKey(),
      postgresPassword: randomSecret(),
      rolePasswords: recordOf(databaseServices, randomSecret),
      natsPasswords: recordOf(NATS_USERS, randomSecret),
      vaultSecretIds: recordOf(serviceNames, randomSecret),
      ports: {},
    };
  }
}
