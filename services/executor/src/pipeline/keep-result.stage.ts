import { Injectable } from '@nestjs/common';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { CallContext } from '../calls/call-context.js';
import type { ApprovedCall } from '../calls/call.js';
import { ResultCopy } from '../calls/result-copy.js';
import type { Stage } from './stage.js';

/** Has the result copied for the audit log, as the screens before this one leave it. */
@Injectable()
export class KeepResultStage implements Stage<ApprovedCall, ApprovedCall> {
  constructor(private readonly state: StateFollower) {}

  run(call: ApprovedCall, { screens, audit }: CallContext): ApprovedCall {
    const { connection } = call;
    const isWanted =
      connection.auditResults ?? this.state.index.workspaces.get(connection.workspace)!.auditResults;
    // Toolgate's own results can hold a person's link for connecting, and the tools of their personal servers.
    if (!isWanted || connection.kind === 'built-in') return call;
    const copy = (audit.result = new ResultCopy());
    screens.add({
      reply: async (reply) => {
        copy.ofReply(reply);
        return reply;
      },
      httpAnswer: async (answer) => copy.ofAnswer(answer),
    });
    return call;
  }
}
