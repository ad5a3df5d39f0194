import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateRuleMatches1798810000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE audit.rule_matches (
        workspace text NOT NULL,
        rule_id uuid NOT NULL,
        time timestamptz NOT NULL,
        observed bigint NOT NULL,
        PRIMARY KEY (workspace, rule_id)
      );
      ${confineToWorkspace('audit.rule_matches')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE audit.rule_matches');
  }
}
