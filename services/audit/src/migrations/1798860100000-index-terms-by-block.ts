import type { MigrationInterface, QueryRunner } from 'typeorm';
import { confineToWorkspace } from '#infrastructure/postgres/row-security';
import { CreateMentions1798800000000 } from './1798800000000-create-mentions.js';

/** The indexes that the postings replace, by column, with their conditions. */
const replaced = Object.entries({
  time: "phase <> 'end'",
  connection: 'connection IS NOT NULL',
  agent: 'agent IS NOT NULL',
  person: 'person IS NOT NULL',
  tool: 'tool IS NOT NULL',
  kind: "kind <> 'call'",
  decision: "decision <> 'allow'",
  outcome: "outcome <> 'success'",
});

export class IndexTermsByBlock1798860100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- The times of the items in a block, in milliseconds since 1970.
      CREATE TABLE audit.blocks (
        workspace text NOT NULL,
        block integer NOT NULL,
        earliest float8 NOT NULL,
        latest float8 NOT NULL,
        earliest_by_stretch float8[] NOT NULL,
        latest_by_stretch float8[] NOT NULL,
        PRIMARY KEY (workspace, block)
      );
      CREATE TABLE audit.postings (
        workspace text NOT NULL,
        term integer NOT NULL,
        block integer NOT NULL,
        partners integer[] NOT NULL,
        places bytea NOT NULL,
        PRIMARY KEY (workspace, term, block)
      );
      -- A search reads the partners of many rows and the places of few.
      ALTER TABLE audit.postings ALTER partners SET STORAGE MAIN, ALTER places SET STORAGE EXTERNAL;
      ${confineToWorkspace('audit.blocks')}
      ${confineToWorkspace('audit.postings')}
      DROP TABLE audit.mentions, audit.mention_cursors;
      DROP INDEX IF EXISTS ${replaced.map(([column]) => `audit.records_workspace_${column}_sequence_idx`).join(', ')};
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE audit.blocks, audit.postings');
    await new CreateMentions1798800000000().up(runner);
    for (const [column, condition] of replaced)
      await runner.query(`CREATE INDEX ON audit.records (workspace, ${column}, sequence) WHERE ${condition}`);
  }
}
