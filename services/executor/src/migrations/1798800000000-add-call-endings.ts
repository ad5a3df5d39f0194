import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddCallEndings1798800000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls ADD ran text, ADD code text, ADD rule_id uuid');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls DROP ran, DROP code, DROP rule_id');
  }
}
