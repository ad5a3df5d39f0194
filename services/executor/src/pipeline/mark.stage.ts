import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { readsMarks } from '#policy/condition';
import { joined, labelsOfResult } from '#policy/labels';
import type { CallContext } from '../calls/call-context.js';
import { type ApprovedCall, followedTask } from '../calls/call.js';
import { marksInWords } from '../calls/marks.js';
import { examinationOf } from '../calls/present-state.js';
import { MarkReaders } from '../marks/mark-readers.js';
import { holderOf, MarkService } from '../marks/mark.service.js';
import type { Stage } from './stage.js';

/** Has the caller marked before anything of the upstream's reaches it, and checks what it sends later against its marks. */
@Injectable()
export class MarkStage implements Stage<ApprovedCall, ApprovedCall> {
  constructor(
    private readonly readers: MarkReaders,
    private readonly marks: MarkService,
  ) {}

  run(call: ApprovedCall, context: CallContext): ApprovedCall | Promise<ApprovedCall> {
    const { caller, connection, target, source, handling } = call;
    const labels = labelsOfResult(connection, target);
    const isLabelled = labels.all.length > 0;
    // Either is enough, since the other can be added while the call runs.
    if (!isLabelled && !this.readers.in(caller.workspace)) return call;

    const mark = async <Value>(value: Value): Promise<Value> => {
      const now = joined([labels, labelsOfResult(caller.current(connection) ?? connection, target)]);
      const about = { callId: context.audit.id, connection: connection.label, tool: target.name };
      if (
        await this.marks.mark(holderOf(caller), { ...about, ...now, isPersonal: connection.ownerId !== null })
      )
        context.audit.setMarked(now.all);
      return value;
    };
    const checkLater = (): Promise<void> => this.checkLater(call);
    context.screens.add({
      reply: mark,
      httpAnswer: mark,
      // A screen of messages also silences the session between calls, so only a labelled call has one.
      ...(isLabelled && { message: mark }),
      input: (answer) => checkLater().then(() => answer),
    });
    if (source.kind === 'proxy') source.request.upload.beforeChunk = checkLater;

    const checks = [
      handling.kind === 'continued' ? checkLater() : undefined,
      isLabelled && !followedTask(call) ? this.marks.requireStore(caller.workspace) : undefined,
    ].filter((check) => check !== undefined);
    return checks.length === 0 ? call : Promise.all(checks).then(() => call);
  }

  /** An answer to a question, or the rest of an upload, can hold what the caller has read since the call was decided. */
  private async checkLater(call: ApprovedCall): Promise<void> {
    const present = await this.marks.recall(call);
    if (!present.marks) return;
    const { strictest, matched } = examinationOf(present);
    const asksForMarks = matched.some(
      (rule) => rule.mode !== 'observe' && rule.effect === 'review' && readsMarks(rule),
    );
    const isCovered = call.claim?.isApproved && (call.claim.isApprovedWithMarks || !asksForMarks);
    if (strictest.effect === 'allow' || (strictest.effect === 'review' && isCovered)) return;
    throw new ToolgateError(
      'blocked',
      `Toolgate's policy no longer lets this caller send more on this call.${marksInWords(present.marks)} Make the call anew.`,
      { ran: 'unknown' },
    );
  }
}
