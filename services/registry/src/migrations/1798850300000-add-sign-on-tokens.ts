import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddSignOnTokens1798850300000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.identities ADD sealed_sign_on text');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.identities DROP sealed_sign_on');
  }
}
