import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddApprovalTimes1798812000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'ALTER TABLE registry.agents ADD hold_seconds integer, ADD approval_expiry_seconds integer',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.agents DROP hold_seconds, DROP approval_expiry_seconds');
  }
}
