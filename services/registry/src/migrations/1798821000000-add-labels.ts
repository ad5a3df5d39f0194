import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddLabels1798821000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.connections ADD labels jsonb, ADD unconfirmed_labels text[];
      ALTER TABLE registry.workspaces ADD mark_quiet_seconds integer`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.connections DROP labels, DROP unconfirmed_labels;
      ALTER TABLE registry.workspaces DROP mark_quiet_seconds`);
  }
}
