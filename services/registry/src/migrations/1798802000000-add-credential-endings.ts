import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddCredentialEndings1798802000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.connections ADD scope_changed_at text, ADD dropped_auth jsonb');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.connections DROP scope_changed_at, DROP dropped_auth');
  }
}
