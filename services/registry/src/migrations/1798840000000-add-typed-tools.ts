import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AddTypedTools1798840000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.connections ADD tool_shapes json, ADD listed_operations jsonb');
    await runner.query(
      'ALTER TABLE registry.providers ADD operations_digest text, ADD held_operations jsonb',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.providers DROP operations_digest, DROP held_operations');
    await runner.query('ALTER TABLE registry.connections DROP tool_shapes, DROP listed_operations');
  }
}
