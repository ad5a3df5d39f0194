import type { MigrationInterface, QueryRunner } from 'typeorm';

export class LimitPersonalConnections1798814000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.workspaces ADD personal_connections text NOT NULL DEFAULT 'everyone',
        ADD personal_group_ids uuid[] NOT NULL DEFAULT '{}', ADD personal_hosts text[] NOT NULL DEFAULT '{*}';
      ALTER TABLE registry.connections ADD stop jsonb`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.workspaces DROP personal_connections, DROP personal_group_ids, DROP personal_hosts;
      ALTER TABLE registry.connections DROP stop`);
  }
}
