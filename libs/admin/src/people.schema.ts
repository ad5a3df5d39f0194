import { z } from 'zod';
import { agentKindSchema, roleSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { emailSchema, untilSchema } from './common.schema.js';
import { pauseFieldsSchema } from './pause.schema.js';

const roleAndGroupsSchema = z
  .strictObject({ role: roleSchema, groups: z.array(text(64)).max(1000) })
  .partial();
const handOverTo = text(254).min(1).optional();

const limits = {
  ...pauseFieldsSchema.shape,
  groupsUntil: untilSchema.describe('By name: when they leave each of their groups again. The others last'),
};
const standingSchema = roleAndGroupsSchema.extend(limits).partial();

export const personPatchSchema = standingSchema.extend({
  handOverTo: handOverTo.describe(
    'The admin who gets the platform keys and webhooks that would end with this change of role',
  ),
});
export const removalQuerySchema = z.strictObject({
  handOverTo: handOverTo.describe(
    'The manager who gets their agent, webhook and platform keys and their webhooks, which otherwise end',
  ),
});
export const newPersonSchema = standingSchema.extend({ email: emailSchema });
export const personViewSchema = z.object({
  id: z.uuid(),
  email: z.string(),
  role: roleSchema,
  groups: z.array(z.string()),
  ...limits,
  canSignIn: z.boolean(),
  suspended: z.boolean().describe('The identity provider no longer gives them access to this workspace'),
  usesSso: z.boolean().describe('They sign in through the identity provider, and have no password'),
  hasSecondFactor: z.boolean(),
  lacksSecondFactor: z
    .boolean()
    .describe('They are a manager who signs in by password alone, whom `requireSecondFactor` concerns'),
  isMapped: z
    .boolean()
    .describe('The mappings of single sign-on decide their role, and some of their groups'),
  whyNoPersonalConnections: z
    .string()
    .nullable()
    .describe('Null if they may have personal servers and accounts'),
  lacksRefreshToken: z
    .boolean()
    .describe(
      'The identity provider gave no refresh token for them, so it cannot be asked whether they have left',
    ),
  createdAt: z.iso.datetime(),
});

export const newInvitationSchema = roleAndGroupsSchema.extend({
  email: emailSchema,
  resetPassword: z
    .boolean()
    .default(false)
    .describe('With the admin key: the link sets a new password for an existing account'),
});
export const invitationViewSchema = z.object({
  id: z.uuid(),
  email: z.string(),
  role: roleSchema.describe('What the person has once they accept'),
  groups: z.array(z.string()),
  resetPassword: z.boolean(),
  madeBy: z.string().nullable().describe('Who made it. Null if the maker is unknown'),
  madeWith: z.uuid().nullable().describe('The management key that made it, and with which it ends'),
  expiresAt: z.iso.datetime(),
});
export const issuedInvitationSchema = invitationViewSchema.extend({
  url: z.string().describe('Shown this once. Send it to the person'),
});

export const switchSchema = z.strictObject({ on: z.boolean() });
export const capabilityViewSchema = z.object({
  label: z.string(),
  name: z.string(),
  description: z.string(),
  provider: z.string().nullable().describe('Null for an MCP server'),
  connectsOwn: z.boolean().describe('The person signs in to it themselves'),
  personal: z.boolean(),
  on: z.boolean(),
});

export const agentChoiceSchema = z.object({ name: z.string(), kind: agentKindSchema });

export type AgentChoice = z.infer<typeof agentChoiceSchema>;
export type RemovalQuery = z.infer<typeof removalQuerySchema>;
export type PersonPatch = z.infer<typeof personPatchSchema>;
export type NewPerson = z.infer<typeof newPersonSchema>;
export type PersonView = z.infer<typeof personViewSchema>;
export type NewInvitation = z.infer<typeof newInvitationSchema>;
export type InvitationView = z.infer<typeof invitationViewSchema>;
export type IssuedInvitation = z.infer<typeof issuedInvitationSchema>;
export type Switch = z.infer<typeof switchSchema>;
export type CapabilityView = z.infer<typeof capabilityViewSchema>;
