import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddHostedSecrets1798830100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.unused_secrets ADD is_hosted boolean NOT NULL DEFAULT false');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.unused_secrets DROP is_hosted');
  }
}
