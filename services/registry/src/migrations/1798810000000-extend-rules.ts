import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ExtendRules1798810000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.rules ALTER connection_id DROP NOT NULL,
        ADD name text, ADD message text, ADD expires_at timestamptz, ADD mode text, ADD approvers jsonb,
        ADD hold_seconds integer, ADD approval_expiry_seconds integer;
      CREATE INDEX ON registry.rules (expires_at) WHERE expires_at IS NOT NULL`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.rules ALTER connection_id SET NOT NULL,
        DROP name, DROP message, DROP expires_at, DROP mode, DROP approvers, DROP hold_seconds, DROP approval_expiry_seconds`);
  }
}
