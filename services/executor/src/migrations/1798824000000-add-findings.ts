import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddFindings1798824000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls ADD findings jsonb');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls DROP findings');
  }
}
