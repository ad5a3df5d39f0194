import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateMentions1798800000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE audit.mentions (
        workspace text NOT NULL,
        mention text NOT NULL,
        sequence bigint NOT NULL,
        PRIMARY KEY (workspace, mention, sequence)
      );
      CREATE TABLE audit.mention_cursors (workspace text PRIMARY KEY, sequence bigint NOT NULL);
      ${confineToWorkspace('audit.mentions')}
      ${confineToWorkspace('audit.mention_cursors')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE audit.mentions, audit.mention_cursors');
  }
}
