import { z } from 'zod';
import { keyKindSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';

const common = {
  name: text(100).default('').describe('For people, to tell keys apart'),
  expiresAt: z.iso
    .datetime({ offset: true })
    .refine((time) => Date.parse(time) > Date.now(), { error: 'must be in the future' })
    .refine((time) => new Date(time).getUTCFullYear() <= 9999, { error: 'must be before the year 10000' })
    .nullish(),
};
const agent = text(64);
const person = text(254)
  .optional()
  .describe('With the admin key: whose key it is. Anybody else can make only their own');

export const newAgentKeySchema = z.strictObject(common);

export const rotationSchema = z.strictObject({
  overlapSeconds: z
    .int()
    .min(0)
    .max(7 * 86_400)
    .default(3600)
    .describe('How long the old key goes on working: an hour unless given, and at most 7 days'),
});

export const newKeySchema = z.discriminatedUnion('kind', [
  z.strictObject({ ...common, kind: z.literal('agent'), agent }),
  z.strictObject({ ...common, kind: z.literal('webhook'), agent, allowTools: z.boolean().default(false) }),
  z.strictObject({
    ...common,
    kind: z.literal('personal'),
    person,
    agent: agent.optional().describe('A base agent that is open to you, or a portable agent of yours'),
  }),
  z.strictObject({ ...common, kind: z.literal('management'), person }),
  z.strictObject({
    ...common,
    kind: z.literal('platform'),
    agents: z.array(agent).min(1).max(1000),
    groups: z.array(text(64)).max(1000).default([]),
    canDecide: z
      .boolean()
      .default(false)
      .describe("May pass on a person's decision about that person's own call"),
  }),
]);

export const keyViewSchema = z.object({
  id: z.uuid(),
  kind: keyKindSchema,
  name: z.string(),
  prefix: z.string(),
  agent: z.string().nullable(),
  person: z.string().nullable(),
  agents: z.array(z.string()),
  groups: z.array(z.string()),
  canDecide: z.boolean(),
  allowTools: z.boolean(),
  madeBy: z.string().nullable().describe('Who made it. Null if the maker is unknown'),
  madeWith: z.uuid().nullable().describe('The management key that made it, and with which it ends'),
  owner: z
    .string()
    .nullable()
    .describe('The person with whom it ends: whose it is, who made it, or who was handed it'),
  suspended: z
    .boolean()
    .describe('It does not work while its person is suspended, or calls no tools while they are an auditor'),
  address: z.string().nullable().describe('Of an authorised client: where its access was sent'),
  publisher: z.string().nullable().describe('Of an authorised client: the host of its metadata document'),
  lastUsedAt: z.iso.datetime().nullable().describe('Up to a few seconds behind. Null if no use is recorded'),
  stale: z.boolean().describe('It works, and has not been used for 30 days'),
  replacedBy: z.uuid().nullable().describe('The key that a rotation has put in its place'),
  rotatedItself: z.boolean().describe('Whoever had this key asked for that rotation, and has the new key'),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().nullable(),
  revokedAt: z.iso.datetime().nullable(),
});
export const issuedKeySchema = keyViewSchema.extend({ key: z.string().describe('Shown this once') });
export const rotatedKeySchema = issuedKeySchema.extend({
  replaces: z.uuid(),
  overlapEndsAt: z.iso.datetime().describe('When the old key stops working'),
});

export type NewAgentKey = z.infer<typeof newAgentKeySchema>;
export type NewKey = z.infer<typeof newKeySchema>;

export type Rotation = z.infer<typeof rotationSchema>;

export type RotatedKey = z.infer<typeof rotatedKeySchema>;
export type KeyView = z.infer<typeof keyViewSchema>;
export type IssuedKey = z.infer<typeof issuedKeySchema>;
