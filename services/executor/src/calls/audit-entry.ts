import { SpanKind } from '@opentelemetry/api';
import { POLICY } from '#contracts/approvals';
import { type AuditRecord, auditText, joinCall, type Observation } from '#contracts/audit';
import { errorStatus, ToolgateError } from '#contracts/errors';
import type { Finding } from '#contracts/inspections';
import { digestJson, objectOf } from '#contracts/json';
import { sizeOf, writeJson } from '#contracts/json-text';
import { MAX_PAYLOAD_BYTES, resultDigestOf } from '#contracts/payloads';
import type { Connection, Quota, Workspace } from '#contracts/state';
import type { AuditTrail } from '#infrastructure/audit/audit-trail';
import { nextRecordId } from '#infrastructure/audit/record-id';
import { asToolgateError } from '#infrastructure/log';
import { traced } from '#infrastructure/telemetry/tracing';
import { mergeFindings } from '#inspection/tally';
import type { Decision } from '#policy/decision';
import type { Examination } from '#policy/examine';
import { labelsOfResult } from '#policy/labels';
import { reportCall } from './call-telemetry.js';
import type { Call, CallRequest, HttpRequest, StoredCallFacts } from './call.js';
import { seenOf } from './marks.js';
import type { AnsweredOutcome } from './outcome.js';
import type { ResultCopy } from './result-copy.js';

/** Of the rules that matched a call, so that its record stays small. */
const MAX_LISTED = 32;

type Ending = AnsweredOutcome | { outcome: 'pending' };

/** The audit side of one call. It gathers what the stages find out, and writes that once, or as a start and an end. */
export class AuditEntry {
  /** Missing until the caller is known. What is refused before that is only counted. */
  private facts!: Omit<AuditRecord, 'phase'>;
  private begunAt = 0;
  /** Its start record is on its way, so it may have been sent. */
  hasStarted = false;
  /** Set if the result is to be kept. */
  result?: ResultCopy;
  private keepsAllArguments = false;
  private withholdsArguments = false;
  private args: unknown;
  private status?: number;
  private marked?: string[];

  constructor(private readonly trail: AuditTrail) {}

  /** Begins the entry, or begins it anew for the call that a request has turned out to stand for. */
  describe({ caller, method, params, traceId, source }: CallRequest): void {
    this.begunAt = performance.now();
    this.keepsAllArguments = caller.keepsAllArguments;
    this.withholdsArguments = false;
    this.args = params.arguments;
    this.facts = {
      id: nextRecordId(),
      kind: 'call',
      time: new Date().toISOString(),
      workspace: caller.workspace,
      keyId: caller.key.id,
      subject: caller.key.workload?.subject,
      agentId: caller.agent?.id,
      agent: caller.agent?.name,
      personId: caller.member?.id,
      person: caller.member?.email,
      method,
      argumentDigest: digestJson(params.arguments ?? params.argument ?? {}),
      traceId,
      // Until a name is found, nothing is within reach.
      decision: 'block',
      decidedBy: 'reach',
      // V8 turns an object that gains many fields into a slow dictionary, so those that most calls get are here already.
      tool: undefined,
      connectionId: undefined,
      connection: undefined,
      personal: undefined,
      ruleId: undefined,
      ruleName: undefined,
      scope: undefined,
      operation: undefined,
    };
    if (source.kind === 'proxy') this.setRequest(source.request);
    if (source.kind === 'stored') this.setStoredCall(source.stored);
  }

  setTool(tool: string, connection?: Connection): void {
    this.keepsAllArguments = connection?.auditArguments ?? this.keepsAllArguments;
    Object.assign(this.facts, {
      tool: auditText(tool),
      connectionId: connection?.id,
      connection: connection?.label,
      personal: connection?.ownerId ? true : undefined,
    });
  }

  /** Of a request to an account. Its query can hold anything, and counts among the arguments. */
  setRequest({ method, host, target }: Pick<HttpRequest, 'method' | 'host' | 'target'>): void {
    const path = auditText(target.split('?', 1)[0]!);
    Object.assign(this.facts, { method, host: host && auditText(host), path });
  }

  /** The arguments that are judged, if they are not the ones that came. */
  setArguments(args: unknown): void {
    this.args = args;
    this.facts.argumentDigest = digestJson(args);
  }

  addFindings(findings: Finding[]): void {
    this.facts.findings = mergeFindings(this.facts.findings, findings);
  }

  /** Keeps what inspections have found out of the record, also where it is sent. `masked` is the call without it. */
  mask({ target, params }: Call): void {
    this.args = params.arguments;
    if (target.kind === 'request') this.facts.path = auditText(String(objectOf(params.arguments).path));
    if (target.kind === 'resource')
      this.facts.tool = auditText(String(params.uri ?? objectOf(params.ref).uri));
  }

  /** Passes all that the caller has written through `masked`, as far as the record could keep it. */
  async maskEach(masked: <Value>(value: Value) => Promise<Value>): Promise<void> {
    const { facts } = this;
    facts.tool &&= auditText(await masked(facts.tool));
    facts.path &&= auditText(await masked(facts.path));
    this.args &&= await masked(this.args);
    if (facts.arguments) this.keepArguments();
  }

  /** While this holds, the record has no arguments, whatever the settings and the decision. */
  withholdArguments(withholds = true): void {
    this.withholdsArguments = withholds;
    if (withholds) this.facts.arguments = undefined;
  }

  /** Whether managers may read its arguments is settled now, by what the person has been told. */
  setPersonal({ sharePersonalArguments }: Workspace): void {
    Object.assign(this.facts, { personal: true, argumentsShared: sharePersonalArguments || undefined });
  }

  /** Undefined if the call failed before a decision could be made. */
  setDecision(decision: Partial<Decision> | undefined): void {
    Object.assign(this.facts, {
      decision: decision?.effect,
      decidedBy: decision?.decidedBy,
      ruleId: decision?.ruleId,
      scope: decision?.scope,
      operation: decision?.operation,
    });
    if (decision?.effect === 'review' || this.keepsAllArguments) this.keepArguments();
  }

  setRules({ strictest, matched, observed }: Examination): void {
    for (const { id, name } of matched.slice(0, MAX_LISTED)) {
      if (id === strictest.ruleId) this.facts.ruleName = name ?? undefined;
      else (this.facts.alsoMatched ??= []).push(id);
    }
    for (const observation of observed) this.addObservation(observation);
  }

  get id(): string {
    return this.facts.id;
  }

  setLabels({ connection, target, marks }: Call): void {
    const { all } = labelsOfResult(connection, target);
    if (all.length > 0) this.facts.labels = all;
    if (marks) this.facts.seen = seenOf(marks)?.all;
  }

  /** The labels with which its result has marked the caller. */
  setMarked(labels: string[]): void {
    this.marked = labels;
  }

  /** The quota that refuses the call. */
  setQuota({ id, name }: Quota): void {
    Object.assign(this.facts, { quotaId: id, quotaName: name ?? undefined });
  }

  addObservation(observation: Observation): void {
    if ((this.facts.observed?.length ?? 0) < MAX_LISTED) (this.facts.observed ??= []).push(observation);
  }

  setStoredCall({ id, approval, decidedBy, task }: StoredCallFacts): void {
    if (task) this.facts.taskId = id;
    const approver = decidedBy === POLICY ? undefined : (decidedBy ?? undefined);
    if (approval) Object.assign(this.facts, { approvalId: id, approver });
  }

  /** The HTTP status with which a provider has answered. */
  setStatus(status: number): void {
    this.status = status;
  }

  /** Nothing may be sent upstream until this has resolved. */
  start(): Promise<void> {
    this.hasStarted = true;
    return traced(
      () => ({ name: 'send audit', kind: SpanKind.PRODUCER, attributes: { 'messaging.system': 'nats' } }),
      () => this.trail.recordDurably({ ...this.facts, phase: 'start' }),
    );
  }

  /** What a caller is told of an error. Even an unexpected one cannot have run the call before its start record. */
  errorOf(thrown: unknown): ToolgateError {
    return thrown instanceof ToolgateError
      ? thrown
      : asToolgateError(thrown).withRan(this.hasStarted ? 'unknown' : 'no');
  }

  /**
   * A call without a start record takes its place in the log now. Its answer must wait for the promise, or the caller's
   * next call could get ahead of it through another replica.
   */
  end(ended: Ending): Promise<void> | void {
    // A task that has yet to be sent is recorded by the run that sends it.
    if (!this.facts || (ended.outcome === 'task' && !this.hasStarted)) return;
    const { outcome, code } = this.endingOf(ended);
    const { result, resultDigest } = this.keptResult(ended) ?? {};
    const { id, kind, workspace, approvalId, taskId, findings } = this.facts;
    const end: AuditRecord = {
      id,
      kind,
      workspace,
      approvalId,
      taskId,
      phase: 'end',
      time: new Date().toISOString(),
      outcome,
      code,
      result,
      resultDigest,
      status: this.status,
      findings,
      marked: this.marked,
      durationMs: Math.round((performance.now() - this.begunAt) * 10) / 10,
    };
    reportCall(this.facts, end, this.hasStarted);
    if (this.hasStarted) return this.trail.record(end);
    return this.trail.recordInOrder(joinCall({ ...this.facts, phase: 'start' }, end));
  }

  private keepArguments(): void {
    if (this.withholdsArguments) return;
    const json = writeJson(this.args ?? {});
    // Larger arguments of a reviewed call are in its approval.
    this.facts.arguments = sizeOf(json) <= MAX_PAYLOAD_BYTES ? Buffer.concat(json).toString() : undefined;
  }

  private keptResult(ended: Ending): Pick<AuditRecord, 'result' | 'resultDigest'> | undefined {
    // A body that streams can be withheld on its way, and its call then fails.
    const isWithheld =
      ended.outcome === 'withheld' || (ended.outcome === 'failed' && ended.cause.code === 'result_withheld');
    const kept = isWithheld ? undefined : this.result?.toKept();
    const { person, time } = this.facts;
    return kept && { result: { person, time, kept }, resultDigest: resultDigestOf(kept) };
  }

  private endingOf(ended: Ending): Pick<AuditRecord, 'outcome' | 'code'> {
    switch (ended.outcome) {
      case 'pending':
      case 'task':
        return { outcome: ended.outcome };
      case 'withheld':
        return { outcome: 'withheld', code: ended.answer.code };
      case 'replayed':
        return { outcome: ended.as };
      case 'answered':
      case 'subscribed': {
        const { result, error } = ended.answer;
        if (error || result.isError === true) return { outcome: 'error' };
        return { outcome: result.resultType === 'input_required' ? 'input_required' : 'success' };
      }
      case 'refused':
      case 'failed': {
        const { code, ran } = ended.answer;
        if (code === 'cancelled' || (code === 'paused' && this.hasStarted))
          return { outcome: 'cancelled', code };
        if (!this.hasStarted) return { outcome: errorStatus[code] < 500 ? 'refused' : 'failed', code };
        return { outcome: ran === 'unknown' ? 'unknown' : 'failed', code };
      }
    }
  }
}
