import { z } from 'zod';
import { type CatalogueRef, SHARED } from './catalogue.js';
import { ToolgateError } from './errors.js';
import { BUILT_IN_LABEL, exposedName } from './names.js';
import type { BaseConnection } from './state.js';

export const CONNECT_TOOL = exposedName(BUILT_IN_LABEL, 'connect');
/** Followed by a server's label, it is the key of the request with which a 2026 client is shown a link to connect. */
export const CONNECT_INPUT = 'toolgate-connect:';
export const CALLBACK_PATH = 'api/v1/oauth/callback';
export const CLIENT_DOCUMENT_PATH = 'oauth/client.json';

/** A grant is held by whoever holds the catalogue: one member, or the workspace. */
export type GrantRef = CatalogueRef;

export const grantViewSchema = z.object({
  status: z.enum(['not_connected', 'connected', 'needs_scope', 'needs_reconnect']),
  scope: z.string().nullable(),
  wantedScope: z.string().nullable().describe('What a tool has since asked for'),
  connectedAt: z.iso.datetime().nullable(),
  refusal: z.string().optional().describe('Why calls with it fail, although it is connected'),
});
export type GrantView = z.infer<typeof grantViewSchema>;

/** What an authorization server sends the browser back with. */
export const callbackSchema = z.object({
  state: z.string().max(512),
  code: z.string().max(8192).optional(),
  iss: z.string().max(2048).optional(),
  error: z.string().max(2048).optional(),
  error_description: z.string().max(8192).optional(),
});
export type Callback = z.infer<typeof callbackSchema>;

/** The workspace, the connection, the owner, and what makes it unguessable. */
const stateSchema = z.tuple([z.string(), z.uuid(), z.uuid().or(z.literal('')), z.string()]);

/** Which grant a callback's `state` claims to be for. */
export function refOfState(state: string): GrantRef | undefined {
  const parts = stateSchema.safeParse(state.split('.')).data;
  return parts && { workspace: parts[0], connectionId: parts[1], owner: parts[2] };
}

function connectUrl(adminUrl: string, { workspace, label }: BaseConnection, owner: string): string {
  return `${adminUrl}/workspaces/${workspace}/connect/${label}${owner === SHARED ? '' : `?for=${owner}`}`;
}

/** The link gives no right: whoever opens it must sign in as the person that it is for, or as a manager. */
export function authorizationRequired(
  adminUrl: string,
  connection: BaseConnection,
  owner: string,
  reason: string,
): ToolgateError {
  const url = connectUrl(adminUrl, connection, owner);
  const isOwn = owner !== SHARED || connection.ownerId !== null;
  const advice = `${isOwn ? 'Ask the person to' : 'A manager must'} open ${url} to connect it; then try again.`;
  return new ToolgateError('authorization_required', `${reason} ${advice}`, {
    connect: { server: connection.label, url, isOwn },
  });
}

/** Whether a sign-in that began or was made at this time asked for other scopes than the connection now does. */
export function predatesScope({ scopeChangedAt }: BaseConnection, time: string | number): boolean {
  return scopeChangedAt !== null && new Date(time) < new Date(scopeChangedAt);
}

interface PublicUrls {
  TOOLGATE_ADMIN_URL: string;
  TOOLGATE_EDGE_URL: string;
  TOOLGATE_CLIENT_METADATA_URL?: string;
}

export function redirectUri({ TOOLGATE_ADMIN_URL }: Pick<PublicUrls, 'TOOLGATE_ADMIN_URL'>): string {
  return `${TOOLGATE_ADMIN_URL}/${CALLBACK_PATH}`;
}

export function clientDocumentUrl(urls: PublicUrls): string {
  return urls.TOOLGATE_CLIENT_METADATA_URL ?? `${urls.TOOLGATE_EDGE_URL}/${CLIENT_DOCUMENT_PATH}`;
}

export interface ClientMetadata {
  client_name: string;
  redirect_uris: string[];
  application_type: string;
  grant_types: string[];
  response_types: string[];
}

/** How Toolgate presents itself to authorization servers (RFC 7591). */
export function clientMetadata(urls: PublicUrls): ClientMetadata {
  return {
    client_name: 'Toolgate',
    redirect_uris: [redirectUri(urls)],
    // OpenID providers take plain http, even on loopback, only from a native client.
    application_type: urls.TOOLGATE_ADMIN_URL.startsWith('https:') ? 'web' : 'native',
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  };
}
