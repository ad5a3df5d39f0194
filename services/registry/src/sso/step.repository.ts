import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { hashKey } from '#contracts/keys';
import { Database } from '#infrastructure/postgres/database';
import { repeat, type Repetition } from '#infrastructure/timing';
import { Sealer } from '#infrastructure/vault/sealer';

/** How long a person may take for one step, such as at the identity provider. */
export const STEP_SECONDS = 900;

/** What one page of a sign-in leaves for the next, and is too large for a cookie. Rows are sealed, and found by hash. */
@Injectable()
export class StepRepository implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeps?: Repetition;

  constructor(
    private readonly database: Database,
    private readonly sealer: Sealer,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeps = repeat('forget unfinished sign-ins', 600_000, () =>
      this.query('DELETE FROM registry.sso_steps WHERE expires_at < now()'),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  async save(id: string, value: unknown): Promise<void> {
    await this.query('INSERT INTO registry.sso_steps VALUES ($1, $2, now() + make_interval(secs => $3))', [
      hashKey(id),
      this.sealer.seal(purposeOf(id), value),
      STEP_SECONDS,
    ]);
  }

  async find<Value>(id: string): Promise<Value | undefined> {
    const [row] = await this.query(
      'SELECT sealed FROM registry.sso_steps WHERE id_hash = $1 AND expires_at > now()',
      [hashKey(id)],
    );
    return row && this.sealer.open<Value>(purposeOf(id), row.sealed);
  }

  async remove(id: string): Promise<void> {
    await this.query('DELETE FROM registry.sso_steps WHERE id_hash = $1', [hashKey(id)]);
  }

  private query(sql: string, values: unknown[] = []): Promise<{ sealed: string }[]> {
    return this.database.acrossWorkspaces((manager) => manager.query(sql, values));
  }
}

const purposeOf = (id: string): string => `sso step ${id}`;
