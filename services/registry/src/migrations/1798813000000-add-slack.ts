import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

const owned = `
  id uuid PRIMARY KEY,
  workspace text NOT NULL REFERENCES registry.workspaces,
  position bigint GENERATED ALWAYS AS IDENTITY,
  created_at timestamptz NOT NULL DEFAULT now()`;

export class AddSlack1798813000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE registry.slack_apps (
        ${owned},
        secret_id uuid NOT NULL,
        bot_id text NOT NULL UNIQUE,
        team_id text NOT NULL,
        team text NOT NULL,
        channel text NOT NULL,
        saved_by text NOT NULL,
        UNIQUE (workspace)
      );
      CREATE TABLE registry.slack_links (
        ${owned},
        member_id uuid NOT NULL REFERENCES registry.members ON DELETE CASCADE,
        team_id text NOT NULL,
        user_id text,
        code_hash text UNIQUE,
        vouched_by text,
        owner_id uuid,
        parent_id uuid,
        UNIQUE (workspace, team_id, user_id)
      );
      CREATE INDEX ON registry.slack_links (member_id);
      ${confineToWorkspace('registry.slack_apps')}
      ${confineToWorkspace('registry.slack_links')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE registry.slack_links, registry.slack_apps');
  }
}
