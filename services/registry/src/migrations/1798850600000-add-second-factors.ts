import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddSecondFactors1798850600000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.accounts
        ADD second_factor_id uuid,
        ADD sealed_factor text,
        ADD last_code_step integer,
        ADD recovery_hashes text[] NOT NULL DEFAULT '{}';
      ALTER TABLE registry.sessions ADD second_factor_id uuid, ADD unconfirmed_factor text;
      ALTER TABLE registry.workspaces ADD require_second_factor boolean NOT NULL DEFAULT false;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.workspaces DROP require_second_factor;
      ALTER TABLE registry.sessions DROP second_factor_id, DROP unconfirmed_factor;
      ALTER TABLE registry.accounts
        DROP second_factor_id, DROP sealed_factor, DROP last_code_step, DROP recovery_hashes;
    `);
  }
}
