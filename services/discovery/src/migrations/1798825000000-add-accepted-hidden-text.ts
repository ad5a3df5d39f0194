import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddAcceptedHiddenText1798825000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query("ALTER TABLE discovery.catalogues ADD accepted_hidden text[] NOT NULL DEFAULT '{}'");
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE discovery.catalogues DROP accepted_hidden');
  }
}
