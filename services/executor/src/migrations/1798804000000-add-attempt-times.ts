import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A webhook's status follows its latest attempt. For the one that it has had so far, the time of the event stands in. */
export class AddAttemptTimes1798804000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      SELECT set_config('toolgate.all_workspaces', 'on', true);
      ALTER TABLE executor.deliveries ADD attempted_at timestamptz;
      UPDATE executor.deliveries SET attempted_at = created_at WHERE (webhook_id, event_id) IN (
        SELECT DISTINCT ON (webhook_id) webhook_id, event_id FROM executor.deliveries
        WHERE status = 'delivered' OR last_error IS NOT NULL ORDER BY webhook_id, created_at DESC
      );
      CREATE INDEX deliveries_attempted ON executor.deliveries (webhook_id, attempted_at) WHERE attempted_at IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE executor.deliveries DROP attempted_at');
  }
}
