import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddApprovers1798812000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE executor.calls ADD approvers jsonb, ADD answers jsonb, ADD rules jsonb;
      CREATE INDEX ON executor.calls USING gin (approvers jsonb_path_ops) WHERE approvers IS NOT NULL`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls DROP approvers, DROP answers, DROP rules');
  }
}
