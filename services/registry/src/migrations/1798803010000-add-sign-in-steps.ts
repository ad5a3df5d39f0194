import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddSignInSteps1798803010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.sessions ADD by_link boolean NOT NULL DEFAULT false;
      ALTER TABLE registry.accounts ADD is_vouched_for boolean NOT NULL DEFAULT false;
      CREATE TABLE registry.sso_steps (
        id_hash text PRIMARY KEY,
        sealed text NOT NULL,
        expires_at timestamptz NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE registry.sso_steps;
      ALTER TABLE registry.accounts DROP is_vouched_for;
      ALTER TABLE registry.sessions DROP by_link;
    `);
  }
}
