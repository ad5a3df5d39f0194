import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddWorkloadsAndRotation1798850500000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.keys
        ADD workload jsonb,
        ADD first_id uuid,
        ADD replaced_by uuid,
        ADD rotated_itself boolean NOT NULL DEFAULT false;
      CREATE INDEX ON registry.keys USING gin (workload jsonb_path_ops) WHERE workload IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      SELECT set_config('toolgate.all_workspaces', 'on', true);
      DELETE FROM registry.keys WHERE kind = 'workload';
      SET CONSTRAINTS ALL IMMEDIATE;
      ALTER TABLE registry.keys DROP workload, DROP first_id, DROP replaced_by, DROP rotated_itself;
    `);
  }
}
