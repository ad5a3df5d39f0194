import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddMarks1798821000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls ADD labels jsonb, ADD marks jsonb');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.calls DROP labels, DROP marks');
  }
}
