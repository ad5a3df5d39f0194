import { z } from 'zod';

export const exchangeFlowSchema = z.enum(['rfc8693', 'on_behalf_of', 'id_jag']);
export const subjectTokenTypeSchema = z.enum(['access_token', 'id_token', 'jwt']);
export type SubjectTokenType = z.infer<typeof subjectTokenTypeSchema>;

/** The OAuth settings that only token exchange has. Those with `idp` are of the first step of `id_jag`. */
export const exchangeSettings = {
  flow: exchangeFlowSchema.optional(),
  audience: z.string().optional(),
  resource: z.string().optional(),
  subjectTokenType: subjectTokenTypeSchema.optional(),
  idpTokenEndpoint: z.string().optional(),
  idpClientId: z.string().optional(),
  hasIdpClientSecret: z.boolean().optional(),
};

export const TOKEN_EXCHANGE_GRANT = 'urn:ietf:params:oauth:grant-type:token-exchange';
export const JWT_BEARER_GRANT = 'urn:ietf:params:oauth:grant-type:jwt-bearer';

export function tokenTypeUri(type: SubjectTokenType | 'id-jag'): string {
  return `urn:ietf:params:oauth:token-type:${type}`;
}

/** What an ID-JAG is asked for. The audience is the issuer of the server's authorization server. */
export const idJagTargetSchema = z.object({
  audience: z.string(),
  resource: z.string().optional(),
  scope: z.string().optional(),
});
export type IdJagTarget = z.infer<typeof idJagTargetSchema>;

export function idJagRequest(
  idToken: string,
  { audience, resource, scope }: IdJagTarget,
): Record<string, string> {
  return {
    requested_token_type: tokenTypeUri('id-jag'),
    subject_token: idToken,
    subject_token_type: tokenTypeUri('id_token'),
    audience,
    ...(resource && { resource }),
    ...(scope && { scope }),
  };
}

/** Names a token that the registry has left in Vault for the executor that asked, which destroys it. */
export interface HandedToken {
  secretId: string;
}

/** Whether an exchange failed because the person has never used single sign-on, or must do so again. */
export function lacksToken({ code }: { code: string }): boolean {
  return code === 'credential_required' || code === 'authorization_required';
}
