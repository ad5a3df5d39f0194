import type { MigrationInterface, QueryRunner } from 'typeorm';

/**
 * An operator key is a management key of the instance, so that what it makes can name it as its parent. A workspace's
 * transactions may read those rows, since they ask whether a parent is still live.
 */
export class AddOperatorKeys1798850610000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.keys DROP CONSTRAINT keys_workspace_fkey;
      CREATE POLICY operator_keys ON registry.keys FOR SELECT USING (workspace = '_instance');
      ALTER TABLE registry.sign_in_links ADD parent_id uuid;
      ALTER TABLE registry.sessions ADD parent_id uuid;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE registry.sessions DROP parent_id;
      ALTER TABLE registry.sign_in_links DROP parent_id;
      DROP POLICY operator_keys ON registry.keys;
      ALTER TABLE registry.keys
        ADD CONSTRAINT keys_workspace_fkey FOREIGN KEY (workspace) REFERENCES registry.workspaces NOT VALID;
    `);
  }
}
