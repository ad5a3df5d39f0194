import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class AddResultsAndErasures1798822000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      SELECT set_config('toolgate.all_workspaces', 'on', true);
      ALTER TABLE audit.payloads ALTER sealed DROP NOT NULL, ADD sealed_result text, ADD person text;
      -- Encrypted bytes do not compress.
      ALTER TABLE audit.payloads ALTER sealed_result SET STORAGE EXTERNAL;
      UPDATE audit.payloads SET person = (SELECT max(person) FROM audit.records WHERE id = payloads.id);
      CREATE INDEX ON audit.payloads (workspace, person, time) WHERE person IS NOT NULL;

      CREATE TABLE audit.erasures (
        workspace text NOT NULL,
        person text NOT NULL,
        until timestamptz NOT NULL,
        is_finished boolean NOT NULL,
        PRIMARY KEY (workspace, person)
      );
      ${confineToWorkspace('audit.erasures')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      'DROP TABLE audit.erasures; ALTER TABLE audit.payloads DROP sealed_result, DROP person',
    );
  }
}
