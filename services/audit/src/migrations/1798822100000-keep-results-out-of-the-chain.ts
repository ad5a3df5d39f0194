import type { MigrationInterface, QueryRunner } from 'typeorm';

export class KeepResultsOutOfTheChain1798822100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE FUNCTION audit.refuse_result() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        RAISE 'A result must not enter the audit chain, where it cannot be erased. Upgrade this replica.';
      END $$;
      -- A replica of release 0.1.0 appends a record as it comes. Its transaction fails, and a newer one gets the message.
      -- No caller names a member of a call's record, and a quotation mark within a string is escaped.
      CREATE TRIGGER refuse_result BEFORE INSERT ON audit.records FOR EACH ROW
        WHEN (NEW.kind = 'call' AND strpos(NEW.body, '"resultSalt":') > 0) EXECUTE FUNCTION audit.refuse_result();
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION audit.refuse_result CASCADE');
  }
}
