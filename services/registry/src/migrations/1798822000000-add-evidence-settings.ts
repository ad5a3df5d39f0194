import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddEvidenceSettings1798822000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.workspaces ADD audit_results boolean;
      ALTER TABLE registry.connections ADD audit_arguments boolean, ADD audit_results boolean`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.workspaces DROP audit_results;
      ALTER TABLE registry.connections DROP audit_arguments, DROP audit_results`);
  }
}
