import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

const pausable = ['workspaces', 'members', 'agents'];

export class AddPausesAndExpiries1798810010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ${pausable.map((table) => `ALTER TABLE registry.${table} ADD pause jsonb;`).join('')}
      CREATE TABLE registry.expiries (
        workspace text NOT NULL,
        subject_id uuid NOT NULL,
        item_id uuid NOT NULL,
        expires_at timestamptz NOT NULL,
        PRIMARY KEY (subject_id, item_id)
      );
      CREATE INDEX ON registry.expiries (expires_at);
      ${confineToWorkspace('registry.expiries')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ${pausable.map((table) => `ALTER TABLE registry.${table} DROP pause;`).join('')}
      DROP TABLE registry.expiries`);
  }
}
