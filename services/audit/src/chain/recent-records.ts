import { Injectable } from '@nestjs/common';
import { Settings } from '#infrastructure/settings';

/** A replica of PostgreSQL may lag by this much. Nothing is dropped for its age while PostgreSQL is away. */
const KEEP_MS = 5 * 60_000;
const PART_OF_BUDGET = 1 / 16;

/** What this replica has lately stored. The stream has let go of it, and a replica of PostgreSQL may not have it yet. */
@Injectable()
export class RecentRecords {
  /** The bytes of each message, with the time at which records of it were last stored. Oldest first. */
  readonly messages = new Map<Buffer, number>();
  private bytes = 0;

  constructor(private readonly settings: Settings) {}

  add(data: Buffer): void {
    // A message is added once for each of its workspaces.
    if (!this.messages.delete(data)) this.bytes += data.length;
    this.messages.set(data, Date.now());
    this.dropWhile(() => this.bytes > this.settings.TOOLGATE_MEMORY_BUDGET_BYTES * PART_OF_BUDGET);
  }

  dropOld(): void {
    this.dropWhile((storedAt) => storedAt < Date.now() - KEEP_MS);
  }

  private dropWhile(isTooMuch: (storedAt: number) => boolean): void {
    for (const [data, storedAt] of this.messages) {
      if (!isTooMuch(storedAt)) return;
      this.messages.delete(data);
      this.bytes -= data.length;
    }
  }
}
