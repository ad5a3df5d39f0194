import { Injectable } from '@nestjs/common';
import type { Checkpoint } from '#contracts/audit-chain';
import type { Input, Output } from '#contracts/rpc/operations';
import { Database } from '#infrastructure/postgres/database';
import { recordOf, type RecordRow } from '../chain/record-row.js';

const PAGE_ROWS = 1000;
/** A page of an export fits in one NATS message, even with every character escaped once more. */
const MAX_PAGE_BYTES = 400 * 1024;

type Stretch = Input<'audit.readChain'>;

/** Reads a chain in order, a page at a time. */
@Injectable()
export class ChainReader {
  constructor(private readonly database: Database) {}

  /** Each record with the checkpoint that was signed at it. Two rows with one sequence are never parted. */
  page({ workspace, after, through }: Stretch): Promise<(RecordRow & { checkpoint: Checkpoint | null })[]> {
    return this.database.inWorkspace(workspace, (manager) =>
      manager.query(
        `SELECT r.*, (SELECT to_json(c) FROM audit.checkpoints c WHERE (c.workspace, c.kind, c.sequence) = ($1, 'head', r.sequence)) AS checkpoint
         FROM audit.records r WHERE workspace = $1 AND sequence > $2 AND sequence <= $3
         ORDER BY sequence FETCH FIRST ${PAGE_ROWS} ROWS WITH TIES`,
        [workspace, after, through],
      ),
    );
  }

  async exportPage(stretch: Stretch): Promise<Output<'audit.readChain'>> {
    let [lines, last] = ['', stretch.after];
    for (const { sequence, hash, body, checkpoint } of await this.page(stretch)) {
      const line = `${JSON.stringify({ sequence, hash, record: recordOf(body) })}\n`;
      if (lines && lines.length + Buffer.byteLength(line) > MAX_PAGE_BYTES) break;
      // As bytes, so that the length counts them.
      lines += Buffer.from(line + (checkpoint ? `${JSON.stringify({ checkpoint })}\n` : '')).toString(
        'latin1',
      );
      last = sequence;
    }
    return { lines: Buffer.from(lines, 'latin1').toString(), last };
  }
}
