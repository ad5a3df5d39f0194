import { z } from 'zod';
import { type Activity, activityRangeSchema } from '../../activity.js';
import type { ChainBounds, Verification } from '../../audit-chain.js';
import { auditFilterSchema, type AuditItem, type AuditPage, type RuleMatches } from '../../audit.js';
import { type ErasedCounts, erasureSchema, type KeptResult } from '../../payloads.js';
import { SINK_TIMEOUT_SECONDS, type SinkAnswer, type SinkProgress, type SinkTest } from '../../sinks.js';
import type { Sink } from '../../state.js';
import { returning } from '../operation.js';
import { body, inWorkspace, nothing, SECOND } from './common.js';

/** It allows for the wait until the audit service has stored what is in its stream. */
const AUDIT_MS = 30 * SECOND;

/** The audit log, and its sinks. */
export const auditOperations = {
  /** With `personId`, only that person's calls, since an address can pass to somebody else. */
  'audit.search': returning<AuditPage>()({
    callers: ['registry'],
    input: inWorkspace.extend({ filter: auditFilterSchema, personId: z.string().optional() }),
    deadlineMs: AUDIT_MS,
  }),
  /** The item has the arguments, if they are kept. */
  'audit.readPayload': returning<{ item: AuditItem; result?: KeptResult; isErased: boolean }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ id: z.uuid() }),
    deadlineMs: AUDIT_MS,
  }),
  /** Hurries an erasure that is on record, which the audit service would also carry out unasked. */
  'audit.erasePayloads': returning<ErasedCounts>()({
    callers: ['registry'],
    input: erasureSchema,
    deadlineMs: AUDIT_MS,
    hasEffects: true,
  }),
  /** Drops the arguments and outcomes of a person's finished stored calls. */
  'executor.erasePayloads': returning<Omit<ErasedCounts, 'records'>>()({
    callers: ['audit'],
    input: erasureSchema,
    deadlineMs: 20 * SECOND,
    hasEffects: true,
  }),
  'audit.ruleMatches': returning<RuleMatches>()({
    callers: ['registry'],
    input: inWorkspace.extend({ ids: z.array(z.uuid()) }),
    deadlineMs: 2 * SECOND,
  }),
  'audit.activity': returning<Activity>()({
    callers: ['registry'],
    input: inWorkspace.extend({ range: activityRangeSchema }),
    deadlineMs: AUDIT_MS,
  }),
  'audit.verification': returning<Verification>()({
    callers: ['registry'],
    input: inWorkspace.extend({ start: z.boolean() }),
    deadlineMs: AUDIT_MS,
  }),
  'audit.publicKeys': returning<{ pem: string }>()({
    callers: ['registry'],
    input: nothing,
    deadlineMs: 10 * SECOND,
  }),
  'audit.openChain': returning<{ bounds: ChainBounds; through: number; incomplete: boolean }>()({
    callers: ['registry'],
    input: inWorkspace,
    deadlineMs: AUDIT_MS,
  }),
  /** The next lines of an export; none at its end. */
  'audit.readChain': returning<{ lines: string; last: number }>()({
    callers: ['registry'],
    input: inWorkspace.extend({ after: z.number(), through: z.number() }),
    deadlineMs: AUDIT_MS,
  }),

  // Audit sinks. The audit service keeps their cursors and makes the batches, and an executor posts them.

  'executor.listSinks': returning<{ revision: number; sinks: Sink[] }>()({
    callers: ['audit'],
    input: nothing,
    deadlineMs: 2 * SECOND,
  }),
  'executor.postToSink': returning<SinkAnswer>()({
    callers: ['audit'],
    input: inWorkspace.extend({ id: z.uuid(), body }),
    deadlineMs: (SINK_TIMEOUT_SECONDS + 5) * SECOND,
    hasEffects: true,
  }),
  /** By id. A sink that the audit service has yet to hear of is missing. */
  'audit.sinkProgress': returning<Record<string, SinkProgress>>()({
    callers: ['registry'],
    input: inWorkspace.extend({ ids: z.array(z.uuid()) }),
    deadlineMs: 5 * SECOND,
  }),
  'audit.testSink': returning<SinkTest>()({
    callers: ['registry'],
    input: inWorkspace.extend({ id: z.uuid() }),
    deadlineMs: AUDIT_MS,
  }),
};
