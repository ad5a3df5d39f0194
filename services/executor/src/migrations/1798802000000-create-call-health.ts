import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateCallHealth1798802000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE executor.call_health (
        connection_id uuid NOT NULL,
        subject text NOT NULL,
        workspace text NOT NULL,
        version text NOT NULL,
        revision bigint NOT NULL,
        standing json NOT NULL,
        PRIMARY KEY (connection_id, subject)
      );
      ${confineToWorkspace('executor.call_health')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE executor.call_health');
  }
}
