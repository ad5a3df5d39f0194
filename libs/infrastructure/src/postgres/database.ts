import type { OnApplicationShutdown, Provider } from '@nestjs/common';
import type { Client } from 'pg';
import { DataSource, type DataSourceOptions, type EntityManager } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import { log } from '../log.js';
import { Settings, SettingsError } from '../settings.js';
import { workOrigin } from '../work-origin.js';
import { connectionStringOf } from './connection-string.js';
import { ConnectionTurns, POOL_SIZE } from './connection-turns.js';
import { explainPostgresError, unreachablePostgres } from './postgres-errors.js';
import { LIMIT_IDLE_TIME, SilentConnections } from './silent-connections.js';
import { SnakeCaseNaming } from './snake-case-naming.js';

export type DatabaseLayout = Pick<DataSourceOptions, 'entities' | 'migrations'> & { schema: string };
type Work<Value> = (manager: EntityManager) => Promise<Value>;

/** Compiling the insert of a batch of audit records takes longer than running it. It is set in each transaction, as a pooler needs. */
const NO_JIT = "set_config('jit', 'off', true)";

function databaseUrl({
  TOOLGATE_DATABASE_URL: given,
  TOOLGATE_DATABASE_PASSWORD: password,
}: Settings): string {
  if (!given) throw new SettingsError('TOOLGATE_DATABASE_URL: is not set');
  if (!password) return given;
  const url = URL.parse(given);
  if (!url?.host)
    throw new SettingsError('TOOLGATE_DATABASE_URL: must look like postgres://role@host/database');
  url.password = encodeURIComponent(password);
  return url.href;
}

/** One service's schema. Every query runs in a transaction that tells row-level security whom it is for. */
export class Database implements OnApplicationShutdown {
  private readonly turns = new ConnectionTurns();

  private constructor(
    private readonly source: DataSource,
    private readonly schema: string,
  ) {}

  static provider(layout: DatabaseLayout): Provider {
    return {
      provide: Database,
      inject: [Settings],
      useFactory: (settings: Settings) => this.open(settings, layout),
    };
  }

  private static async open(settings: Settings, layout: DatabaseLayout): Promise<Database> {
    const url = connectionStringOf(databaseUrl(settings));
    const silences = new SilentConnections(url);
    const source = await new DataSource({
      ...layout,
      type: 'postgres',
      url,
      applicationName: `toolgate-${layout.schema}`,
      connectTimeoutMS: 5000,
      poolSize: POOL_SIZE,
      parseInt8: true,
      namingStrategy: new SnakeCaseNaming(),
      installExtensions: false,
      poolErrorHandler: (error: unknown) => log.warn({ err: error }, 'Lost a connection to Postgres'),
      // Between the pool's listener and TypeORM's there is a moment in which an error would end the process.
      extra: { onConnect: (client: Client) => silences.watch(client.on('error', () => undefined)) },
    }).initialize();

    const [role] = await source.query<{ unbound: boolean }[]>(
      'SELECT rolsuper OR rolbypassrls AS unbound FROM pg_roles WHERE rolname = current_user',
    );
    if (role?.unbound) {
      throw new SettingsError(
        "TOOLGATE_DATABASE_URL: use the service's own role; this one bypasses row-level security",
      );
    }
    await source.transaction(async (manager) => {
      // Replicas that start together take turns.
      await manager.query('SELECT pg_advisory_xact_lock(hashtext($1))', [
        `toolgate.migrate.${layout.schema}`,
      ]);
      await source.runMigrations({ transaction: 'all' });
    });
    return new Database(source, layout.schema);
  }

  /** `caller` is whose turn the transaction takes, where the work's origin does not say. */
  inWorkspace<Value>(workspace: string, work: Work<Value>, caller?: string): Promise<Value> {
    return this.turns.run({ caller, ...workOrigin.getStore(), workspace }, () =>
      this.transaction('toolgate.workspace', workspace, work),
    );
  }

  /** For work that is not confined to one workspace. It reads from one consistent snapshot if asked. */
  acrossWorkspaces<Value>(work: Work<Value>, isolation?: 'REPEATABLE READ'): Promise<Value> {
    return this.turns.run(workOrigin.getStore() ?? {}, () =>
      this.transaction('toolgate.all_workspaces', 'on', work, isolation),
    );
  }

  /** Throws once a newer release has migrated the schema, since this replica would then read rows without their new columns. */
  async requireKnownSchema(manager: EntityManager): Promise<void> {
    const [{ count }] = await manager.query<[{ count: number }]>(
      `SELECT count(*) FROM ${this.schema}.migrations`,
    );
    if (count <= this.source.migrations.length) return;
    throw new ToolgateError(
      'unavailable',
      'A newer release of Toolgate has migrated the database, and this replica has yet to be replaced. Try again shortly.',
    );
  }

  onApplicationShutdown(): Promise<void> {
    return this.source.destroy();
  }

  private async transaction<Value>(
    setting: string,
    value: string,
    work: Work<Value>,
    isolation?: 'REPEATABLE READ',
  ): Promise<Value> {
    let began = false;
    const scoped: Work<Value> = async (manager) => {
      await manager.query(`SELECT set_config($1, $2, true), ${LIMIT_IDLE_TIME}, ${NO_JIT}`, [setting, value]);
      began = true;
      return work(manager);
    };
    try {
      return await (isolation ? this.source.transaction(isolation, scoped) : this.source.transaction(scoped));
    } catch (error) {
      throw began ? explainPostgresError(error) : unreachablePostgres(error);
    }
  }
}
