import { z } from 'zod';
import {
  type AccountAuth,
  accountOAuthSchema,
  type AccountView,
  composioAuthSchema,
} from '#admin/account.schema';
import type { ServerView } from '#admin/server.schema';
import type { AuthInput } from '#auth/auth-modes';
import { authorizationCode } from '#auth/authorization-code';
import { clientCredentials } from '#auth/client-credentials';
import { customHeaders } from '#auth/headers';
import { tokenExchange } from '#auth/token-exchange';
import { isObject } from '#contracts/json';
import { HEADER_NAME } from '#contracts/names';
import { sameName } from '#policy/spelling';
import { proofShape } from './client-proof.js';
import { fields, flag, given, oneOf, optional, or, setOf, text, word } from './field.schema.js';

/** The `auth` of a server or an account as the API shows it, which is without its secrets. */
export type Auth = Omit<ServerView['auth'], 'type'> &
  Omit<AccountView['auth'], 'type'> & { type: (ServerView | AccountView)['auth']['type'] };

const oauth = authorizationCode.schema.shape;
const exchange = tokenExchange.schema.shape;
const accountOAuth = accountOAuthSchema.shape;

const grant = or(oneOf(given(oauth.grant)), 'shared');
/** The API shows the grant of a token only if it is per_person. */
const ownGrant = grant.transform((kind) => (kind === 'shared' ? undefined : kind));
const client = {
  scope: optional(text(given(oauth.scope))),
  issuer: optional(text(given(oauth.issuer))),
  tokenEndpoint: optional(text(given(oauth.tokenEndpoint))),
  sendResource: or(flag, true),
  ...proofShape,
};

/** The file has only the names of headers, so they are checked as the API checks headers with blank values. */
function checkAsHeaders(names: string[], context: z.RefinementCtx): void {
  const { error } = customHeaders.schema.shape.headers.safeParse(
    Object.fromEntries(names.map((name) => [name, ''])),
  );
  for (const { message } of error?.issues ?? []) context.addIssue(message);
}

const headerName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(HEADER_NAME, { error: 'must be the name of a header alone', abort: true })
  .superRefine((name, context) => checkAsHeaders([name], context));
const headerNames = setOf(
  z
    .array(headerName)
    .refine((names) => names.length > 0, { error: 'name at least one' })
    // Each name has been checked on its own line. Numbers stand in for them here, so that only their count is judged.
    .superRefine((names, context) => checkAsHeaders(Object.keys(names), context)),
);

/** For each `type`, the other fields. */
export const AUTH_FIELDS: Record<'server' | 'account', Record<string, z.ZodRawShape>> = {
  server: {
    none: {},
    bearer: { grant: ownGrant },
    headers: { headerNames: optional(headerNames), grant: ownGrant },
    oauth: {
      grant,
      clientId: optional(text(given(oauth.clientId))),
      hasClientSecret: or(flag, false),
      authorizationEndpoint: optional(text(given(oauth.authorizationEndpoint))),
      ...client,
    },
    client_credentials: { clientId: text(clientCredentials.schema.shape.clientId), ...client },
    forward_user_token: {},
    token_exchange: {
      flow: or(oneOf(given(exchange.flow)), 'rfc8693'),
      clientId: text(exchange.clientId),
      audience: optional(text(given(exchange.audience))),
      resource: optional(text(given(exchange.resource))),
      subjectTokenType: optional(oneOf(given(exchange.subjectTokenType))),
      idpTokenEndpoint: optional(text(given(exchange.idpTokenEndpoint))),
      idpClientId: optional(text(given(exchange.idpClientId))),
      hasIdpClientSecret: or(flag, false),
      ...client,
    },
  } satisfies Record<AuthInput['type'], z.ZodRawShape>,
  account: {
    oauth: { grant, clientId: text(accountOAuth.clientId), scope: optional(text(given(accountOAuth.scope))) },
    api_key: { grant: ownGrant },
    none: {},
    composio: { grant, authConfigId: text(composioAuthSchema.shape.authConfigId) },
  } satisfies Record<AccountAuth['type'], z.ZodRawShape>,
};

/** "auth: bearer" is short for "auth: { type: bearer }". */
export function authSchema(types: Record<string, z.ZodRawShape>): z.ZodType<Auth> {
  return z
    .unknown()
    .optional()
    .transform((value, context) => {
      const written = isObject(value) ? value : { type: value ?? 'none' };
      const type = String(word(Object.entries(written).find(([field]) => sameName(field, 'type'))?.[1]));
      const result = Object.hasOwn(types, type)
        ? fields({ type: oneOf(z.literal(type)), ...types[type] }).safeParse(written)
        : undefined;
      const issues =
        result?.error?.issues ??
        (result ? [] : [{ path: [], message: `its type must be one of ${Object.keys(types).join(', ')}` }]);
      for (const { path, message } of issues) context.addIssue({ code: 'custom', path, message });
      return result?.data as Auth;
    });
}
