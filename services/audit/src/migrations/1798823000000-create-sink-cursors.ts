import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateSinkCursors1798823000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE audit.sink_cursors (
        id uuid PRIMARY KEY,
        workspace text NOT NULL,
        type text NOT NULL,
        since timestamptz,
        -- The ids of its secrets, and the revision of the registry's state that they are from.
        destination text NOT NULL,
        revision bigint NOT NULL,
        -- The last record that the sink is done with.
        sequence bigint NOT NULL,
        hash text,
        lease uuid,
        leased_until timestamptz,
        retry_at timestamptz,
        failures integer NOT NULL DEFAULT 0,
        batch_records integer,
        last_error text,
        delivered_at timestamptz,
        lost bigint NOT NULL DEFAULT 0
      );
      ${confineToWorkspace('audit.sink_cursors')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE audit.sink_cursors');
  }
}
