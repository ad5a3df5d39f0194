import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Approval } from '#contracts/approvals';
import type { Ran } from '#contracts/errors';
import type { Finding } from '#contracts/inspections';
import type { Marks, ResultLabels } from '../calls/marks.js';
import type { AskingRule, Demand } from '../calls/review-terms.js';
import type { Task } from '../calls/task.js';

/** To be written, JSON in parts; as it is stored, what `CallPayloads` has made of that. */
type Payload = Buffer[] | string;

export type StoredAnswer = Approval['answers'][number] & { memberId: string | null };

/**
 * A call that outlives its request: under review, asynchronous, or with an idempotency key. It goes from
 * `waiting` (for a person) to `ready`, `running` and `finished`, and only one executor can move it to `running`.
 */
@Entity('calls')
export class StoredCall {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') workspace!: string;
  @Column({ type: 'bigint', insert: false, update: false }) position!: number;
  @Column('timestamptz') createdAt!: Date;
  /** From 2 on, its params and outcome are sealed, and it has an entry in the claim log. */
  @Column('integer') format!: number;
  /** Of the state in which it was made. An executor that is behind does not know its key yet. */
  @Column('bigint') revision!: number;
  /** It does not start after this. */
  @Column('timestamptz') expiresAt!: Date;

  @Column('text') callerId!: string;
  @Column('uuid') keyId!: string;
  @Column('uuid', { nullable: true }) agentId!: string | null;
  @Column('text', { nullable: true }) agent!: string | null;
  @Column('uuid', { nullable: true }) memberId!: string | null;
  @Column('text', { nullable: true }) person!: string | null;

  @Column('uuid') connectionId!: string;
  @Column('text') connection!: string;
  /** Where the server was when the call came. An approval does not follow it elsewhere. */
  @Column('text') origin!: string;
  /** Tells apart the URLs of one origin. Null in format 1. */
  @Column('text', { nullable: true }) endpointVersion!: string | null;
  /** Its arguments are the person's, unless the workspace shared such arguments when it was made. */
  @Column('boolean') isPersonal!: boolean;
  @Column('boolean') argumentsShared!: boolean;
  @Column('text') method!: string;
  @Column('text') tool!: string;
  /** With the upstream's own names. Dropped some time after the call has ended. */
  @Column('text', { nullable: true, select: false }) params!: Payload | null;
  /** In its arguments as they came, before any were redacted. */
  @Column('jsonb', { nullable: true }) findings!: Finding[] | null;
  /** As they were when it was stored. Null in a row of an earlier release. */
  @Column('jsonb', { nullable: true }) labels!: ResultLabels | null;
  @Column('text') digest!: string;
  /** An identical call joins this one, until its caller has been given the outcome. */
  @Column('boolean') isJoinable!: boolean;
  @Column('boolean') isAsync!: boolean;
  @Column('text', { nullable: true }) idempotencyKey!: string | null;
  @Column('text', { nullable: true }) requestDigest!: string | null;
  /** The person's token waits in Vault. */
  @Column('boolean') hasToken!: boolean;
  @Column('json', { nullable: true }) task!: Task | null;

  @Column('text') state!: Approval['state'];
  /** How often it has been claimed. The retry after `input_required` must name the claim that it follows. */
  @Column('integer') rounds!: number;
  /** Running: its executor's last sign of life. Ready: when to try next. Finished: when. */
  @Column('timestamptz') touchedAt!: Date;
  /** A StoredOutcome, and its status as platforms see it. */
  @Column('text', { nullable: true, select: false }) outcome!: Payload | null;
  @Column('text', { nullable: true }) status!: string | null;
  /** It has ended with anything but a tool's success. */
  @Column('boolean', { nullable: true }) isError!: boolean | null;
  /** These two outlast the outcome. Both are null in format 1. */
  @Column('text', { nullable: true }) ran!: Ran | null;
  @Column('text', { nullable: true }) code!: string | null;

  /** Null if the call needs no review. */
  @Column('text', { nullable: true }) approval!: Approval['status'] | null;
  /** New each time that it is put before people, since a lapsed approval keeps its id. */
  @Column('uuid', { nullable: true }) reviewId!: string | null;
  @Column('boolean') needsOtherApprover!: boolean;
  @Column('jsonb', { nullable: true }) approvers!: Demand[] | null;
  /** Only under `approvers`. Any other approval has one answer, which is its decision. */
  @Column('jsonb', { nullable: true }) answers!: StoredAnswer[] | null;
  @Column('jsonb', { nullable: true }) rules!: AskingRule[] | null;
  /** Its caller's, as the approver is shown them. */
  @Column('jsonb', { nullable: true }) marks!: Marks | null;
  /** The unaccepted change of the tool's definition that the approver was warned of. */
  @Column('text', { nullable: true }) definitionChange!: string | null;
  @Column('timestamptz', { nullable: true }) decidedAt!: Date | null;
  @Column('text', { nullable: true }) decidedBy!: string | null;
  @Column('uuid', { nullable: true }) decidedByMemberId!: string | null;
  @Column('text', { nullable: true }) reason!: string | null;
  /** The rule that came to allow it while it waited. */
  @Column('uuid', { nullable: true }) ruleId!: string | null;
}

export const FORMAT = 2;

/** With `callerId`, a transaction about the call takes its caller's turn. */
export type CallRef = Pick<StoredCall, 'workspace' | 'id'> & { callerId?: string };

/** How often the executor that runs a stored call shows that it is alive. */
export const HEARTBEAT_MS = 5000;
