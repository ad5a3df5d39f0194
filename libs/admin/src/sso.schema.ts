import { z } from 'zod';
import { roleSchema } from '#contracts/state';
import { text, webUrlSchema } from '#contracts/text.schema';

/** In a mapping: everybody whom the provider lets sign in. */
export const ANY_GROUP = '*';

const issuerSchema = webUrlSchema.refine(
  (url) =>
    /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(url) &&
    !/[?#]|\/\.well-known\//.test(url),
  {
    error:
      "must be the provider's issuer: an https URL (http only on loopback) without a query or /.well-known/",
  },
);

const mappingSchema = z.strictObject({
  providerGroup: text(256).min(1).describe('A value of the groups claim, or "*" for everybody'),
  workspace: text(63),
  role: roleSchema.default('member'),
  groups: z.array(text(64)).max(1000).default([]).describe("The workspace's groups that it gives"),
});

const settings = {
  name: text(50).min(1).default('single sign-on').describe('Shown on the button'),
  issuer: issuerSchema,
  clientId: text(512).min(1),
  scopes: z
    .array(z.string().regex(/^[\x21-\x7e]{1,256}$/, { error: 'must be one scope, in printable ASCII' }))
    .max(50)
    .default(['openid', 'email', 'profile', 'offline_access']),
  parameters: z
    .record(z.string().regex(/^\w{1,64}$/), text(1024))
    .default({})
    .describe('Further parameters of the authorization request. An empty value leaves one out'),
  groupsClaim: text(256).min(1).default('groups'),
  trustEmails: z
    .boolean()
    .default(false)
    .describe('Take an address as verified if `email_verified` is missing'),
  passwordSignIn: z.boolean().default(true),
  mappings: z.array(mappingSchema).max(1000),
};

export const ssoInputSchema = z.strictObject({
  ...settings,
  clientSecret: text(4096)
    .optional()
    .meta({ writeOnly: true })
    .describe('Missing or blank keeps the stored one, unless the issuer or the client id changes'),
});
export const ssoViewSchema = z.object({
  ...settings,
  redirectUris: z.array(z.string()).describe('Register these at the provider'),
  withoutRefreshToken: z.int().describe('How many people with access the provider gave no refresh token for'),
});
export const ssoProposalSchema = z.strictObject({
  settings: ssoInputSchema.nullish().describe('What would be saved. Without it, the end of single sign-on'),
});
const concerned = z.array(z.object({ email: z.string(), workspaces: z.array(z.string()) }));
export const ssoPreviewSchema = z.object({
  suspended: concerned.describe('Going by the groups that the provider last gave'),
  demoted: concerned.describe(
    'Admins who get another role, which ends their invitations, webhooks and platform keys',
  ),
  signedOut: z
    .array(z.string())
    .describe('Those whose password stops working, since passwords are turned off'),
  firstSignIns: z
    .array(z.object({ email: z.string(), hasPassword: z.boolean(), losses: z.array(z.string()) }))
    .describe('Who loses their password or more when they first sign in through this provider'),
});
export const ssoTestSchema = z.object({
  url: z.string().describe('Open it in a browser, once. The page that follows the sign-in shows the result'),
  expiresAt: z.iso.datetime(),
});
export const forceQuerySchema = z.strictObject({
  force: z
    .enum(['true', 'false'])
    .optional()
    .describe('Go ahead even if a workspace is left without an admin who can sign in'),
});
export const removalViewSchema = z.object({
  email: z.string(),
  removedBy: z.string(),
  removedAt: z.iso.datetime(),
});
export const signInMethodsSchema = z.object({
  password: z.boolean(),
  sso: z.object({ name: z.string() }).nullable(),
});

export type ForceQuery = z.infer<typeof forceQuerySchema>;
export type RemovalView = z.infer<typeof removalViewSchema>;
export type Mapping = z.infer<typeof mappingSchema>;
export type SsoInput = z.infer<typeof ssoInputSchema>;
export type SsoProposal = z.infer<typeof ssoProposalSchema>;
export type SsoPreview = z.infer<typeof ssoPreviewSchema>;
export type SsoTest = z.infer<typeof ssoTestSchema>;
export type SsoView = z.infer<typeof ssoViewSchema>;
export type SignInMethods = z.infer<typeof signInMethodsSchema>;
