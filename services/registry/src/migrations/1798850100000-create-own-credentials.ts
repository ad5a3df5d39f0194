import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateOwnCredentials1798850100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.connections ADD auth_grant text;
      CREATE TABLE registry.own_credentials (
        id uuid PRIMARY KEY,
        workspace text NOT NULL,
        connection_id uuid NOT NULL REFERENCES registry.connections ON DELETE CASCADE,
        member_id uuid NOT NULL REFERENCES registry.members ON DELETE CASCADE,
        origin text NOT NULL,
        version text NOT NULL,
        secret_ids jsonb NOT NULL,
        is_hosted boolean NOT NULL,
        entered_at text NOT NULL,
        UNIQUE (connection_id, member_id)
      );
      CREATE INDEX ON registry.own_credentials (member_id);
      ${confineToWorkspace('registry.own_credentials')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE registry.own_credentials;
      ALTER TABLE registry.connections DROP auth_grant;
    `);
  }
}
