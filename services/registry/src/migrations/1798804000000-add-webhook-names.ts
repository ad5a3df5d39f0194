import type { MigrationInterface, QueryRunner } from 'typeorm';

/** An existing webhook is named after its host. Later ones at the same host get a number. */
export class AddWebhookNames1798804000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      SELECT set_config('toolgate.all_workspaces', 'on', true);
      ALTER TABLE registry.webhooks ADD name text;
      UPDATE registry.webhooks webhook SET name = host || CASE WHEN place = 1 THEN '' ELSE ' ' || place END
      FROM (
        SELECT id, host, row_number() OVER (PARTITION BY workspace, host ORDER BY position) AS place
        FROM registry.webhooks, left(split_part(url, '/', 3), 90) host
      ) named WHERE named.id = webhook.id;
      ALTER TABLE registry.webhooks ALTER name SET NOT NULL, ADD UNIQUE (workspace, name);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE registry.webhooks DROP name');
  }
}
