import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateSinks1798823000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE registry.sinks (
        id uuid PRIMARY KEY,
        workspace text NOT NULL REFERENCES registry.workspaces,
        position bigint GENERATED ALWAYS AS IDENTITY,
        created_at timestamptz NOT NULL DEFAULT now(),
        name text NOT NULL,
        type text NOT NULL,
        url text NOT NULL,
        url_secret_id uuid NOT NULL,
        header_names text[] NOT NULL,
        headers_secret_id uuid,
        "from" text NOT NULL,
        made_by text NOT NULL,
        parent_id uuid,
        owner_id uuid,
        orphaned text,
        UNIQUE (workspace, name)
      );
      ${confineToWorkspace('registry.sinks')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE registry.sinks');
  }
}
