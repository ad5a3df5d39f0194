import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateInspections1798820000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE registry.inspections (
        id uuid PRIMARY KEY,
        workspace text NOT NULL REFERENCES registry.workspaces,
        position bigint GENERATED ALWAYS AS IDENTITY,
        created_at timestamptz NOT NULL DEFAULT now(),
        connection_id uuid,
        target text NOT NULL,
        name text,
        "on" text NOT NULL,
        detect jsonb NOT NULL,
        action text NOT NULL,
        "binary" text NOT NULL,
        url text,
        made_by text,
        parent_id uuid REFERENCES registry.keys ON DELETE SET NULL,
        owner_id uuid REFERENCES registry.members ON DELETE SET NULL,
        FOREIGN KEY (workspace, connection_id) REFERENCES registry.connections (workspace, id) ON DELETE CASCADE
      );
      CREATE INDEX ON registry.inspections (workspace, position);
      ${confineToWorkspace('registry.inspections')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE registry.inspections');
  }
}
