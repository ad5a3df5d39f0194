import { z } from 'zod';
import { plainIssue } from './plain-issues.js';

const byType = z.discriminatedUnion('type', [
  z.object({ type: z.literal('a') }),
  z.object({ type: z.literal('b') }),
]);

test.each([
  [z.array(z.string()).min(1), [], 'must not be empty'],
  [z.array(z.string()).max(2), ['a', 'b', 'c'], 'must have at most 2 entries'],
  [z.string(), undefined, 'is required'],
  [z.string(), 1, 'must be text'],
  [z.string().min(12), 'short', 'must have at least 12 characters'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.int().min(1), 0, 'must be at least 1'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.int().max(10_000), 10_001, 'must be at most 10,000'],
  [z.enum(['allow', 'review', 'block']), 'deny', 'must be "allow", "review", or "block"'],
  [z.uuid(), 'x', 'must be a UUID'],
  [z.string().regex(/^a$/), 'b', 'has a character or a form that is not allowed here'],
  [z.strictObject({}), { colour: 1 }, 'There is no field "colour"'],
  [z.record(z.string().max(2), z.int()), { long: 1 }, 'as a name, must have at most 2 characters'],
  [byType, { type: 'c' }, 'must be "a" or "b"'],
  [z.string().min(1, { error: 'name it' }), '', 'name it'],
])('case %# is put in plain words', (schema, input, message) => {
  expect(schema.safeParse(input, { error: plainIssue }).error.issues[0].message).toBe(message);
});
