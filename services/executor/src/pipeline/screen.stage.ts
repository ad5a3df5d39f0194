import { Injectable } from '@nestjs/common';
import type { CallContext } from '../calls/call-context.js';
import type { AnsweredCall } from '../calls/call.js';
import { type Outcome, withheld } from '../calls/outcome.js';
import type { Stage } from './stage.js';

/** Passes the reply through the screens that earlier stages have set up. */
@Injectable()
export class ScreenStage implements Stage<AnsweredCall, AnsweredCall> {
  run(call: AnsweredCall, { screens }: CallContext): AnsweredCall | Promise<AnsweredCall | Outcome> {
    if (!screens.sees('reply')) return call;
    return screens.pass('reply', call.reply).then(
      (reply) => ({ ...call, reply }),
      (error: unknown) => withheld(error),
    );
  }
}
