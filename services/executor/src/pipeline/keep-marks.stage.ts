import { Injectable } from '@nestjs/common';
import { NO_SHARE } from '#infrastructure/fair-limiter';
import type { CallContext } from '../calls/call-context.js';
import type { CallRequest } from '../calls/call.js';
import { MarkKeeper } from '../marks/mark-keeper.js';
import { MarkReaders } from '../marks/mark-readers.js';
import { holderOf } from '../marks/mark.service.js';
import type { Stage } from './stage.js';

/** A conversation that goes on still holds what it has read. So any call, a refused one too, keeps its caller's marks. */
@Injectable()
export class KeepMarksStage implements Stage<CallRequest, CallRequest> {
  constructor(
    private readonly readers: MarkReaders,
    private readonly keeper: MarkKeeper,
  ) {}

  run(request: CallRequest, context: CallContext): CallRequest {
    const { caller } = request;
    if (this.readers.in(caller.workspace))
      context.shares.keep({ ...NO_SHARE, release: this.keeper.attend(holderOf(caller)) });
    return request;
  }
}
