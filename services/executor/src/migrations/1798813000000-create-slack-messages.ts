import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

const tables = ['executor.slack_messages', 'executor.slack_turns', 'executor.slack_sockets'];

export class CreateSlackMessages1798813000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE executor.calls ADD review_id uuid;
      CREATE TABLE executor.slack_messages (
        workspace text NOT NULL,
        channel text NOT NULL,
        ts text NOT NULL,
        bot_id text NOT NULL,
        call_id uuid NOT NULL,
        version text,
        digest text,
        review_id uuid,
        PRIMARY KEY (workspace, channel, ts)
      );
      CREATE INDEX ON executor.slack_messages (call_id);
      CREATE TABLE executor.slack_turns (
        workspace text NOT NULL,
        bot_id text NOT NULL,
        app_id uuid NOT NULL,
        holder text,
        free_at timestamptz NOT NULL,
        error text,
        PRIMARY KEY (workspace, bot_id)
      );
      CREATE TABLE executor.slack_sockets (
        workspace text NOT NULL,
        app_id uuid NOT NULL,
        replica text NOT NULL,
        error text,
        seen_at timestamptz NOT NULL,
        PRIMARY KEY (app_id, replica)
      );
      ${tables.map((table) => confineToWorkspace(table)).join('')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`DROP TABLE ${tables.join(', ')}; ALTER TABLE executor.calls DROP review_id`);
  }
}
