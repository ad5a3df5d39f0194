import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';

export class CreateQuotaLedger1798811000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // Row-level security lets no index compare a numeric, so the total is also indexed as a double.
    await runner.query(`
      CREATE TABLE executor.quota_charges (
        quota_id uuid NOT NULL,
        pool uuid NOT NULL,
        charged_at timestamptz NOT NULL,
        workspace text NOT NULL,
        charge_id uuid NOT NULL,
        amount numeric NOT NULL,
        total numeric NOT NULL,
        rough_total double precision GENERATED ALWAYS AS (total::double precision) STORED,
        PRIMARY KEY (quota_id, pool, charged_at)
      );
      CREATE INDEX ON executor.quota_charges (quota_id, pool, rough_total, charged_at);
      CREATE TABLE executor.quota_receipts (
        id uuid PRIMARY KEY,
        workspace text NOT NULL,
        used_at timestamptz NOT NULL DEFAULT now()
      );
      ${confineToWorkspace('executor.quota_charges')}
      ${confineToWorkspace('executor.quota_receipts')}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE executor.quota_charges, executor.quota_receipts');
  }
}
