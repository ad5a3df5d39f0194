import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddRecoveryTime1798802000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE discovery.catalogues ADD recovered_at timestamptz');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE discovery.catalogues DROP recovered_at');
  }
}
