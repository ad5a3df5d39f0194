import { type Ran, ToolgateError } from '#contracts/errors';
import { findingsInWords, type InspectionAction } from '#contracts/inspections';
import { exposedName } from '#contracts/names';
import { readsMarks } from '#policy/condition';
import type { Decision } from '#policy/decision';
import type { McpTarget } from '#policy/target';
import type { Call } from './call.js';
import { marksInWords } from './marks.js';

const NO_HELP = 'Repeating it will not help.';

/** Worded for a model: what happened, and whether trying again can help. */
export function refusalOf(call: Call, decision: Decision): ToolgateError {
  if (decision.decidedBy === 'inspection') {
    const found = findingsInWords(call.findings!, decision.effect as InspectionAction);
    const advice = 'Repeating the call with that in it will not help.';
    return new ToolgateError(
      'blocked',
      `Toolgate has blocked this call, since an inspection has found ${found}. ${advice}`,
    );
  }
  const { code, message } = plainRefusalOf(call, decision);
  const rule = call.caller.ruleOf(decision);
  if (!rule || !readsMarks(rule)) return new ToolgateError(code, message + ruleMessage(rule?.message));
  const advised = call.marks === 'unknown' ? message.replace(NO_HELP, 'Try again later.') : message;
  return new ToolgateError(code, advised + marksInWords(call.marks) + ruleMessage(rule.message));
}

export function pausedError(why: string, ran: Ran): ToolgateError {
  const what = ran === 'no' ? 'The call was not made' : 'The call was stopped, and may have run';
  return new ToolgateError('paused', `${why} ${what}. Make no more calls until a person lifts the pause.`, {
    ran,
  });
}

/** What a rule's author has to say, to follow Toolgate's own words. */
export function ruleMessage(message: string | null | undefined): string {
  return message ? ` The rule says: ${message}` : '';
}

function plainRefusalOf(
  { connection, target, serverLabel, item, calledAs }: Call,
  { effect, decidedBy, scope, operation }: Decision,
): ToolgateError {
  if (target.kind === 'request' || target.kind === 'scope') {
    const why = decidedBy === 'reach' ? 'is out of reach for this key' : 'is blocked';
    const advice =
      target.kind === 'request' && target.isOpaque
        ? 'A batch counts as every scope, and so does GraphQL that is not plain application/json.'
        : NO_HELP;
    const what = `${operation === undefined ? '' : `the operation "${operation}" of `}the scope "${scope}"`;
    return new ToolgateError(
      'blocked',
      `Toolgate's policy has blocked ${target.name.slice(0, 200)} on "${connection.label}": ${what} ${why}. ${advice}`,
    );
  }
  if (decidedBy === 'reach') {
    // Its other name would show that it exists.
    if (item?.shaping && calledAs) return unknownName({ ...target, name: calledAs });
    const isPrefixed = serverLabel === undefined && target.kind !== 'resource';
    return unknownName(isPrefixed ? { ...target, name: exposedName(connection.label, target.name) } : target);
  }
  const subject = `the ${target.kind} ${JSON.stringify(target.name.slice(0, 200))} of "${connection.label}"`;
  return effect === 'block'
    ? new ToolgateError('blocked', `Toolgate's policy has blocked this call of ${subject}. ${NO_HELP}`)
    : new ToolgateError(
        'review_required',
        `Toolgate's policy requires a person's review for ${subject}. Subscriptions and completion need it allowed outright.`,
      );
}

/** Says the same of what does not exist and what is out of reach, so that neither can be probed for. */
export function unknownName({ kind, name }: McpTarget): ToolgateError {
  const listing = `List the ${kind}s again: it may have been renamed, removed or taken away.`;
  return new ToolgateError(
    'unknown_name',
    `This key reaches no ${kind} ${JSON.stringify(name.slice(0, 200))}. ${listing}`,
  );
}
