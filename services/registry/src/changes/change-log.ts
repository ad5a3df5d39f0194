import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { type AuditRecord, changeRecord } from '#contracts/audit';
import type { JsonObject } from '#contracts/json';
import type { StateChange } from '#contracts/state';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Database } from '#infrastructure/postgres/database';
import { within } from '#infrastructure/timing';
import { type Author, confirmAuthor } from './author.js';
import { Followers } from './followers.js';
import { OutboxRelay } from './outbox-relay.js';
import { lockNextRevision } from './revision.js';

const CONFIRMATION_LIMIT_MS = 1000;
const MAX_DETAIL_LENGTH = 8192;
const RECORDS_PER_MESSAGE = 200;

export interface AuditEntry {
  /** The workspace whose audit log gets the record. By default it is the author's. */
  workspace?: string;
  action: string;
  subject: string;
  /** These must never hold a secret. */
  details?: JsonObject;
}

/** What a write did: for its caller, for the executors, and for the audit log. */
export interface Written<Value> extends AuditEntry {
  value: Value;
  change: Omit<StateChange, 'revision' | 'previous'>;
  /** Further audit records, for what followed from the write. */
  also?: AuditEntry[];
}

/** What a write answers if it finds its work done. It then leaves no event and no record. */
export interface Unchanged<Value> {
  unchanged: Value;
}

type Work<Value> = (manager: EntityManager) => Promise<Written<Value> | Unchanged<Value>>;

/** Runs after a write's own work, in its transaction, and adds what else must change because of it. */
type Consequence = <Value>(
  manager: EntityManager,
  written: Written<Value>,
  author: Author,
) => Promise<Written<Value>>;

/** Rolls back the revision that such a write has taken. */
class NothingToWrite extends Error {
  constructor(
    readonly value: unknown,
    readonly revision: number,
  ) {
    super();
  }
}

interface Committed<Value> {
  value: Value;
  action: string;
  revision: number;
  workspaces: Set<string>;
}

/** The one way to write: the rows, their event and their audit record commit together. */
@Injectable()
export class ChangeLog {
  private readonly consequences: Consequence[] = [];

  constructor(
    private readonly bus: Bus,
    private readonly database: Database,
    private readonly relay: OutboxRelay,
    private readonly followers: Followers,
  ) {}

  addConsequence(consequence: Consequence): void {
    this.consequences.push(consequence);
  }

  /** Resolves when every live executor has applied the change, or after a second. */
  write<Value>(author: Author, work: Work<Value>): Promise<Value> {
    return this.finish(
      this.database.inWorkspace(author.workspace, (manager) => this.commit(manager, author, work)),
    );
  }

  /** For a change that reaches into other workspaces. Row-level security does not confine its queries. */
  writeAcross<Value>(author: Author, work: Work<Value>): Promise<Value> {
    return this.finish(this.database.acrossWorkspaces((manager) => this.commit(manager, author, work)));
  }

  private async finish<Value>(transaction: Promise<Committed<Value>>): Promise<Value> {
    try {
      return await this.publish(await transaction);
    } catch (error) {
      if (!(error instanceof NothingToWrite)) throw error;
      // The write that did the work may be only a moment old.
      await this.followers.applied(error.revision, CONFIRMATION_LIMIT_MS).catch(() => undefined);
      return error.value as Value;
    }
  }

  private async commit<Value>(
    manager: EntityManager,
    author: Author,
    work: Work<Value>,
  ): Promise<Committed<Value>> {
    // The lock puts all writes in one order, so `work` can check and then write without a race.
    const { previous, revision } = await lockNextRevision(manager);
    await this.database.requireKnownSchema(manager);
    await confirmAuthor(manager, author);
    const result = await work(manager);
    if ('unchanged' in result) throw new NothingToWrite(result.unchanged, previous);
    let written = result;
    for (const consequence of this.consequences) written = await consequence(manager, written, author);
    const records = [written, ...(written.also ?? [])].map((entry) => auditRecord(author, entry));
    const messages: [string, unknown][] = [
      [subjects.stateChanged, { ...written.change, previous, revision }],
    ];
    for (let start = 0; start < records.length; start += RECORDS_PER_MESSAGE)
      messages.push([subjects.audit, records.slice(start, start + RECORDS_PER_MESSAGE)]);
    await this.relay.outbox.post(manager, author.workspace, messages);
    const workspaces = new Set(records.map(({ workspace }) => workspace));
    return { value: written.value, action: written.action, revision, workspaces };
  }

  private async publish<Value>({ value, action, revision, workspaces }: Committed<Value>): Promise<Value> {
    const published = this.relay.publishChanges().then(() => this.relay.publishAudit());
    inBackground('publish a change', published);
    await Promise.allSettled([
      this.followers.applied(revision, CONFIRMATION_LIMIT_MS),
      within(CONFIRMATION_LIMIT_MS, published),
    ]);
    for (const workspace of workspaces) this.bus.publish(subjects.workspaceChanged, { workspace, action });
    return value;
  }
}

function auditRecord(
  author: Author,
  { workspace = author.workspace, action, subject, details = {} }: AuditEntry,
): AuditRecord {
  const bounded = Object.entries(details).map(([field, value]) => [
    field,
    JSON.stringify(value ?? null).length > MAX_DETAIL_LENGTH ? '(too long to record)' : value,
  ]);
  return changeRecord({
    workspace,
    actor: author.name,
    action,
    subject,
    details: Object.fromEntries(bounded) as JsonObject,
  });
}
