import { z } from 'zod';
import { roleSchema } from '#contracts/state';
import { text } from '#contracts/text.schema';
import { emailSchema } from './common.schema.js';

/** The same password can come in two Unicode forms from two keyboards. */
const password = z.string().max(1024).normalize('NFKC').meta({ writeOnly: true });
const token = z.string().trim().max(200);

const code = z.string().max(100).meta({ writeOnly: true });
const secondFactor = code
  .optional()
  .describe('Of an account with a second factor: the code of its app, or a recovery code');

export const signInSchema = z.strictObject({ email: emailSchema, password, code: secondFactor });
export const linkSignInSchema = z.strictObject({ token, code: secondFactor });
export const passwordChangeSchema = z.strictObject({
  password: password.optional().describe('The present one. Not needed if the session has `canSetPassword`'),
  newPassword: password,
});
export const invitationTokenSchema = z.strictObject({ token });
export const acceptanceSchema = z.strictObject({
  token,
  password,
  name: text(100).optional(),
  code: secondFactor,
});

export const newSecondFactorSchema = z.strictObject({ password });
export const secondFactorSetupSchema = z.object({
  secret: z.string().describe('In Base32, to type into an authenticator app. Shown this once'),
  uri: z.string().describe('The same as an otpauth: URI'),
  qrCode: z.string().describe('That URI as a QR code: a data: URL of an SVG image'),
});
export const confirmationSchema = z.strictObject({ code });
export const proofSchema = z
  .strictObject({ password: password.optional(), code: secondFactor })
  .refine((given) => given.password || given.code, { error: 'Give your password or a code.' });
export const recoveryCodesSchema = z.object({
  recoveryCodes: z.array(z.string()).describe('Each stands for a code once. Shown this once'),
});

export const newSignInLinkSchema = z.strictObject({
  email: emailSchema,
  role: roleSchema.optional(),
  recovery: z.boolean().default(false).describe('Make a link that works although passwords are turned off'),
});
export const signInLinkSchema = z.object({
  email: z.string(),
  url: z.string().describe('Shown this once'),
  expiresAt: z.iso.datetime(),
});

export const sessionViewSchema = z.object({
  email: z.string(),
  name: z.string(),
  hasPassword: z.boolean(),
  canSetPassword: z.boolean().describe('This session may set a password without giving the present one'),
  hasSecondFactor: z.boolean(),
  recoveryCodesLeft: z.int(),
  needsSecondFactorIn: z
    .array(z.string())
    .describe('The ids of the workspaces that refuse this session until they have a second factor'),
  workspaces: z.array(z.object({ id: z.string(), name: z.string(), role: roleSchema })),
  suspendedIn: z
    .array(z.object({ id: z.string(), name: z.string() }))
    .describe('The workspaces in which they are suspended'),
});
export const invitationPreviewSchema = z.object({
  workspace: z.string(),
  workspaceName: z.string(),
  email: z.string(),
  role: roleSchema,
  hasAccount: z.boolean().describe('If so, accepting takes its password; otherwise it sets one'),
  resetsPassword: z
    .boolean()
    .describe("Accepting replaces an account's password, and ends its keys and sessions"),
  obstacle: z.string().nullable().describe('Why it cannot be accepted at present'),
});

export type NewSignInLink = z.infer<typeof newSignInLinkSchema>;
export type SignInLink = z.infer<typeof signInLinkSchema>;
export type SignIn = z.infer<typeof signInSchema>;
export type LinkSignIn = z.infer<typeof linkSignInSchema>;
export type NewSecondFactor = z.infer<typeof newSecondFactorSchema>;
export type SecondFactorSetup = z.infer<typeof secondFactorSetupSchema>;
export type Confirmation = z.infer<typeof confirmationSchema>;
export type Proof = z.infer<typeof proofSchema>;
export type RecoveryCodes = z.infer<typeof recoveryCodesSchema>;
export type PasswordChange = z.infer<typeof passwordChangeSchema>;
export type InvitationToken = z.infer<typeof invitationTokenSchema>;
export type Acceptance = z.infer<typeof acceptanceSchema>;
export type SessionView = z.infer<typeof sessionViewSchema>;
export type InvitationPreview = z.infer<typeof invitationPreviewSchema>;
