import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class AddClientKeys1798850400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.connections ADD client_certificate jsonb;
      CREATE TABLE registry.client_keys (id uuid PRIMARY KEY, workspace text NOT NULL, destroy_at timestamptz);
      ${confineToWorkspace('registry.client_keys')}`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      'DROP TABLE registry.client_keys; ALTER TABLE registry.connections DROP client_certificate',
    );
  }
}
