import { Injectable } from '@nestjs/common';
import { auditText } from '#contracts/audit';
import { ToolgateError } from '#contracts/errors';
import { asToolgateError } from '#infrastructure/log';
import { turnsOnMarks } from '#policy/examine';
import type { Caller } from '../callers/caller.js';
import type { Call } from '../calls/call.js';
import type { KeptMark, Marks } from '../calls/marks.js';
import { examinationOf } from '../calls/present-state.js';
import { MarkReaders } from './mark-readers.js';
import { type Holder, MarkRepository } from './mark.repository.js';

const MAX_TOOL_LENGTH = 200;

export function holderOf({
  workspace,
  agent,
  member,
}: Pick<Caller, 'workspace' | 'agent' | 'member'>): Holder {
  return { workspace, agentId: agent?.id, memberId: member?.id };
}

/** Marks as calls read and set them. */
@Injectable()
export class MarkService {
  constructor(
    private readonly readers: MarkReaders,
    private readonly store: MarkRepository,
  ) {}

  /** The call with its caller's present marks. They are read only if a rule that reads them may apply. */
  recall<Asked extends Call>(call: Asked): Asked | Promise<Asked> {
    if (!this.readers.in(call.caller.workspace)) return call;
    const unmarked = { ...call, marks: undefined };
    if (!turnsOnMarks(examinationOf(unmarked))) return unmarked;
    return this.read(holderOf(call.caller)).then((marks) => ({ ...call, marks }));
  }

  read(holder: Holder): Promise<Marks> {
    return this.store.find(holder).then(
      (found) => found?.marks ?? [],
      () => 'unknown',
    );
  }

  /** Rejects if a mark could not be set now, so that a call is refused before it has run. */
  requireStore(workspace: string): Promise<void> | undefined {
    return this.readers.in(workspace) === 'enforced' ? this.store.probe() : undefined;
  }

  /** Resolves to whether the caller has been marked. If it rejects, the result must not be delivered. */
  async mark(holder: Holder, call: Omit<KeptMark, 'time'>): Promise<boolean> {
    const reading = this.readers.in(holder.workspace);
    if (!reading || call.all.length === 0) return false;
    const tool = auditText(call.tool).slice(0, MAX_TOOL_LENGTH).toWellFormed();
    try {
      await this.store.add(holder, { ...call, tool, time: new Date().toISOString() });
      return true;
    } catch (error) {
      // A rule that only observes must change nothing.
      if (reading === 'observed') return false;
      const why = asToolgateError(error).message;
      const message = `The tool did run, but its result is withheld, since the caller could not be marked with its labels. ${why}`;
      throw new ToolgateError('result_withheld', message, { ran: 'yes' });
    }
  }
}
