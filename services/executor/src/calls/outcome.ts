import { ToolgateError } from '#contracts/errors';
import type { RpcReply } from '#contracts/mcp/protocol';
import { asToolgateError } from '#infrastructure/log';
import type { Call } from './call.js';

export type Answer = RpcReply | ToolgateError;

/** How a call leaves the pipeline. A stage that returns one is the last to run. */
export type Outcome =
  | { outcome: 'answered'; answer: RpcReply }
  /** A subscription is in place, and its stream stays open. */
  | { outcome: 'subscribed'; answer: RpcReply }
  /** It was not let through. A stage says this by throwing. */
  | { outcome: 'refused'; answer: ToolgateError }
  /** It was let through, and got no answer. */
  | { outcome: 'failed'; answer: ToolgateError; cause: ToolgateError }
  /** It has run, and a screen keeps its result from the caller. */
  | { outcome: 'withheld'; answer: ToolgateError }
  /** It still waits for a person. */
  | { outcome: 'pending'; answer: Answer }
  /** It goes on as a task, in a run of its own. */
  | { outcome: 'task'; answer: RpcReply }
  /** It had ended before, and this is its stored answer. */
  | { outcome: 'replayed'; answer: Answer; as: 'denied' | 'expired' | 'replayed' }
  /** Another replica holds its session or its parked call, and must take it. */
  | Moved
  /** It brought answers to a parked call, which goes on over its stream and has audit records of its own. */
  | { outcome: 'joined' };

export interface Moved {
  outcome: 'moved';
  replica: string;
}

export type AnsweredOutcome = Extract<Outcome, { answer: unknown }>;

export function isOutcome(value: object): value is Outcome {
  return (value as Partial<Outcome>).outcome !== undefined;
}

export function withheld(thrown: unknown): Outcome {
  return { outcome: 'withheld', answer: asToolgateError(thrown).withRan('yes') };
}

export function failure({ connection }: Call, thrown: unknown): Outcome {
  const cause = asToolgateError(thrown);
  const message = `The call to "${connection.label}" failed. ${cause.message}`;
  return { outcome: 'failed', cause, answer: ToolgateError.from({ ...cause.toJSON(), message }) };
}
