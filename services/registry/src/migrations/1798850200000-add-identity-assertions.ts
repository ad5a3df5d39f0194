import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddIdentityAssertions1798850200000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.connections ADD assert_identity boolean;
      ALTER TABLE registry.members ADD email_verified boolean;
      CREATE INDEX connections_asserting ON registry.connections (workspace) WHERE assert_identity;
      CREATE INDEX members_verified ON registry.members (workspace) WHERE email_verified;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.members DROP email_verified');
    await runner.query('ALTER TABLE registry.connections DROP assert_identity');
  }
}
