import { z } from 'zod';
import { explainSchema, newRuleSchema } from '#admin/rule.schema';
import { isObject, type JsonObject, parseJson } from '#contracts/json';
import { effectSchema, keyKindSchema, roleSchema } from '#contracts/state';
import { text as apiText, webUrlSchema } from '#contracts/text.schema';
import { fields, flag, given, oneOf, optional, or, setOf, text, time, wholeNumber } from './field.schema.js';

const call = explainSchema.shape;
const rule = newRuleSchema.shape;
const approvers = given(rule.approvers).shape;

export const approversSchema = fields({
  group: text(approvers.group).min(1),
  count: or(wholeNumber(given(approvers.count)), 1),
});

/** "caller: bot" is short for "caller: { agent: bot }", and an address for a person. */
const caller = z.preprocess(
  (value) => (typeof value === 'string' ? { [value.includes('@') ? 'person' : 'agent']: value } : value),
  fields({
    agent: text(given(call.agent)).min(1).optional(),
    person: text(given(call.person)).toLowerCase().min(1).optional(),
    groups: setOf(z.array(approvers.group)).optional(),
    role: oneOf(roleSchema).optional(),
    keyKind: oneOf(keyKindSchema.exclude(['management'])).optional(),
  }).refine(({ agent, person, groups, role }) => agent ?? person ?? groups ?? role, {
    error: 'give an agent, a person, or the groups or the role of one',
  }),
);

/** Arguments alone come with their types, and with NaN for a number that JSON cannot spell so. */
export const callArguments = z.unknown().transform((value, context): JsonObject => {
  const refuse = (message: string): never => (context.addIssue({ code: 'custom', message }), z.NEVER);
  if (!isObject(value)) return refuse('must have fields, as in { amount: 5 }');
  let hasOddNumber = false;
  try {
    const json = JSON.stringify(value, (_, each: unknown) => ((hasOddNumber ||= Number.isNaN(each)), each));
    return hasOddNumber
      ? refuse('write each number as JSON does, and put quotes around a text such as 007')
      : (parseJson(json) as JsonObject);
  } catch {
    return refuse('they must not contain themselves');
  }
});

export const testSchema = fields({
  name: optional(text(apiText(200))),
  caller,
  connection: text(call.connection).min(1).optional(),
  personal: or(z.union([flag, webUrlSchema], { error: 'must be true, or the URL of the server' }), false),
  tool: text(call.target),
  arguments: callArguments.optional(),
  at: time.optional(),
  seen: setOf(given(call.seen)).optional(),
  expect: oneOf(z.enum([...effectSchema.options, 'unreachable', 'paused'])),
  rule: text(given(rule.name)).optional(),
  approvers: z
    .preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(approversSchema))
    .optional(),
});

export type FileTest = z.output<typeof testSchema>;

/** Without `connection`, the tool is named as an agent calls it: LABEL__NAME. The label is blank if it has none. */
export function calleeOf({ connection, tool }: FileTest): { label: string; name: string } {
  const [, label = '', name = tool] = connection ? [] : (/^(.+?)__(.+)$/s.exec(tool) ?? []);
  return { label: connection ?? label, name };
}
