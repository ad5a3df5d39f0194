import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateOperations1798840100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE registry.operations (
        provider_id uuid NOT NULL REFERENCES registry.providers ON DELETE CASCADE,
        endpoint text NOT NULL,
        workspace text NOT NULL,
        digest text NOT NULL,
        outline json NOT NULL,
        json text NOT NULL,
        PRIMARY KEY (provider_id, endpoint)
      );
      ${confineToWorkspace('registry.operations')}
      CREATE TABLE registry.provider_changes (
        provider_id uuid NOT NULL REFERENCES registry.providers ON DELETE CASCADE,
        rank integer NOT NULL,
        workspace text NOT NULL,
        change json NOT NULL,
        PRIMARY KEY (provider_id, rank)
      );
      ${confineToWorkspace('registry.provider_changes')}
      ALTER TABLE registry.providers
        ADD operation_count integer NOT NULL DEFAULT 0,
        ADD pending_changes integer NOT NULL DEFAULT 0,
        ADD source json;
    `);
    // Until now an account without auth had lost its credential. From now on it may also need none.
    await runner.query(`
      SELECT set_config('toolgate.all_workspaces', 'on', true);
      UPDATE registry.connections SET dropped_auth = '{"authType": "none", "authHeaderNames": [], "oauth": null}'
        WHERE kind = 'account' AND auth_type = 'none' AND dropped_auth IS NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE registry.operations, registry.provider_changes;
      ALTER TABLE registry.providers DROP operation_count, DROP pending_changes, DROP source;
    `);
  }
}
