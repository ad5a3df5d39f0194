import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddPrograms1798830000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.connections ADD program jsonb');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.connections DROP program');
  }
}
