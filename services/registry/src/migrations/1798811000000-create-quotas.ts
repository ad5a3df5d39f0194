import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

const belongsTo = (column: string, table: string): string =>
  `FOREIGN KEY (workspace, ${column}) REFERENCES registry.${table} (workspace, id) ON DELETE CASCADE`;

export class CreateQuotas1798811000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE registry.quotas (
        id uuid PRIMARY KEY,
        workspace text NOT NULL REFERENCES registry.workspaces,
        position bigint GENERATED ALWAYS AS IDENTITY,
        created_at timestamptz NOT NULL DEFAULT now(),
        connection_id uuid,
        target text NOT NULL,
        agent_id uuid,
        group_id uuid,
        member_id uuid,
        per text,
        "limit" double precision NOT NULL,
        "window" integer NOT NULL,
        sum text,
        name text,
        message text,
        mode text,
        CHECK (num_nonnulls(agent_id, group_id, member_id) <= 1),
        ${belongsTo('connection_id', 'connections')},
        ${belongsTo('agent_id', 'agents')},
        ${belongsTo('group_id', 'groups')},
        ${belongsTo('member_id', 'members')}
      );
      CREATE INDEX ON registry.quotas (workspace, position);
      ${confineToWorkspace('registry.quotas')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE registry.quotas');
  }
}
