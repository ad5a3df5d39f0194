import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { findingsInWords } from '#contracts/inspections';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { Inspection } from '#contracts/state';
import { asToolgateError } from '#infrastructure/log';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { Settings } from '#infrastructure/settings';
import { type Body, inspectBody, inspectHeaders } from '#inspection/http';
import { Inspector } from '#inspection/inspector';
import { inspectMessage, inspectValue } from '#inspection/messages';
import { localSearch } from '#inspection/search';
import { Tally } from '#inspection/tally';
import { MessageRoom } from '#upstream/egress/message-room';
import { relayedMessage } from '#upstream/mcp/message-outline';
import { peek, withBody } from '../calls/answer-body.js';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { CallContext } from '../calls/call-context.js';
import type { Call, HttpAnswer } from '../calls/call.js';
import type { Screen } from '../calls/screens.js';
import { HookClient, type Subject } from './hook-client.js';
import { HookSearch, subjectOf } from './hook-search.js';

const { outline } = relayedMessage;
const PARTIAL_CONTENT = 206;

type Pass<Value> = (inspector: Inspector, value: Value) => Promise<Value>;

interface Job {
  subject: Subject;
  inspections: Inspection[];
  /** A poll for a stored outcome has no record. */
  audit?: AuditEntry;
}

/** Makes the screens that inspect what passes between an upstream and the caller. */
@Injectable()
export class TrafficInspector {
  constructor(
    private readonly settings: Settings,
    private readonly budget: MemoryBudget,
    private readonly hooks: HookClient,
  ) {}

  results(call: Call, context: CallContext, inspections: Inspection[]): Screen {
    const job = { subject: subjectOf(call), inspections, audit: context.audit };
    return {
      ...this.messages(job),
      httpAnswer: async (answer) =>
        (await this.inspectResult(job, await this.gather(call, context, answer), inspectAnswer)).answer,
    };
  }

  /** For what an upstream says in MCP. A stored outcome has that form too, whichever backend made it. */
  messages(job: Job): Required<Pick<Screen, 'reply' | 'message'>> {
    return {
      reply: (reply) =>
        this.inspectResult(job, reply, (inspector, value) => inspectReply(inspector, value, '')),
      message: (params) =>
        this.inspectResult(job, params, (inspector, value) =>
          inspectMessage(inspector, value, 'message', outline.params!),
        ),
    };
  }

  /** The caller's answers to an upstream's questions go the way of its arguments, and no person can be asked about them. */
  inputs(call: Call, { audit }: CallContext, inspections: Inspection[]): Screen {
    const pass: Pass<RpcReply> = (inspector, reply) =>
      inspectReply(inspector.blocking('review'), reply, 'answer');
    return { input: (reply) => this.inspect({ subject: subjectOf(call), inspections, audit }, reply, pass) };
  }

  private inspectResult<Value>(job: Job, value: Value, pass: Pass<Value>): Promise<Value> {
    return this.inspect(job, value, pass).catch((error: unknown) => {
      const message = `The result of this call to "${job.subject.connection}" is withheld. ${asToolgateError(error).message}`;
      throw new ToolgateError('result_withheld', message, { ran: 'yes' });
    });
  }

  /** An outside service sees only what Toolgate's own detectors have let through. */
  private async inspect<Value>(
    { subject, inspections, audit }: Job,
    value: Value,
    pass: Pass<Value>,
  ): Promise<Value> {
    for (const search of [await localSearch(inspections), new HookSearch(this.hooks, subject, inspections)]) {
      if (search.inspections.length === 0) continue;
      const tally = new Tally();
      value = await pass(new Inspector(search, tally), value);
      const { findings } = tally;
      if (findings.length === 0) continue;
      audit?.addFindings(findings);
      const found = findingsInWords(findings, 'block');
      if (found) throw new ToolgateError('blocked', `An inspection has found ${found}.`);
    }
    return value;
  }

  /** An answer that would be streamed is held, up to the size of an MCP result, since a finding may lie at its end. */
  private async gather(
    { caller, connection }: Call,
    context: CallContext,
    given: HttpAnswer,
  ): Promise<Gathered> {
    const limit = this.settings.TOOLGATE_MAX_RESULT_BYTES;
    const isRange = given.status === PARTIAL_CONTENT;
    if (given.whole) return { answer: given, body: { bytes: given.whole, isWhole: !isRange } };

    const source = { signal: context.signal, stop: (reason: ToolgateError) => context.abort(reason) };
    const room = new MessageRoom(this.budget, [caller.workspace, caller.id, connection.id], limit, source);
    let start: Buffer | undefined;
    try {
      const answer = await peek(given, limit, (chunk) => {
        start ??= chunk;
        return room.add(chunk.length);
      });
      return { answer, body: { bytes: answer.whole ?? start!, isWhole: Boolean(answer.whole) && !isRange } };
    } finally {
      const share = room.take();
      if (share) context.keep(share);
    }
  }
}

interface Gathered {
  answer: HttpAnswer;
  body: Body;
}

async function inspectAnswer(inspector: Inspector, { answer, body }: Gathered): Promise<Gathered> {
  const headed = { ...answer, headers: await inspectHeaders(inspector, answer.headers) };
  const bytes = await inspectBody(inspector, body, answer.headers);
  return bytes ? { answer: withBody(headed, bytes), body: { ...body, bytes } } : { answer: headed, body };
}

async function inspectReply(
  inspector: Inspector,
  { result, error }: RpcReply,
  root: string,
): Promise<RpcReply> {
  return error
    ? { error: await inspectValue(inspector, error, 'error', outline.error!) }
    : { result: await inspectMessage(inspector, result, root, outline.result!) };
}
