import type { MigrationInterface, QueryRunner } from 'typeorm';

export class KeepJoinedCallsOnce1798860000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE FUNCTION audit.refuse_repeat() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF EXISTS (SELECT FROM audit.records WHERE id = NEW.id AND phase = 'whole') THEN
          RAISE 'The audit chain already holds this call as one record. Upgrade this replica.';
        END IF;
        RETURN NEW;
      END $$;
      -- A replica of release 0.1.0 does not know that a whole record stands for a start and an end, and would store both
      -- again when their message is redelivered. Its transaction fails, and a newer one gets the message.
      CREATE TRIGGER refuse_repeat BEFORE INSERT ON audit.records FOR EACH ROW
        WHEN (NEW.phase <> 'whole' AND current_setting('toolgate.joins_calls', true) IS DISTINCT FROM 'on')
        EXECUTE FUNCTION audit.refuse_repeat();
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION audit.refuse_repeat CASCADE');
  }
}
