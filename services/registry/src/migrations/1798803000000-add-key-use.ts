import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddKeyUse1798803000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'ALTER TABLE registry.keys ADD last_used_at timestamptz, ADD address text, ADD publisher text',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.keys DROP last_used_at, DROP address, DROP publisher');
  }
}
