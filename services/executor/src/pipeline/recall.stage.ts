import { Injectable } from '@nestjs/common';
import type { Call } from '../calls/call.js';
import { MarkService } from '../marks/mark.service.js';
import type { DecidingStage } from './stage.js';

/** Reads the caller's marks, if the decision can turn on them. */
@Injectable()
export class RecallStage implements DecidingStage<Call, Call> {
  constructor(private readonly marks: MarkService) {}

  run(call: Call): Call | Promise<Call> {
    return this.marks.recall(call);
  }
}
