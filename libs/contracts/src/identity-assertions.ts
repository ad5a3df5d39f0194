/** What the services agree on about the signed statement of who calls. */

export const IDENTITY_HEADER = 'toolgate-identity';
export const STATEMENT_TYPE = 'toolgate-identity+jwt';
export const STATEMENT_SECONDS = 60;
export const JWKS_PATH = '/.well-known/toolgate/jwks.json';

/** Some servers read other punctuation in a header's name as a hyphen. */
function isIdentityHeader(name: string): boolean {
  return /^toolgate[^a-z\d]identity$/i.test(name);
}

export function withoutIdentityHeader(headers: Record<string, string>): Record<string, string> {
  if (!Object.keys(headers).some(isIdentityHeader)) return headers;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !isIdentityHeader(name)));
}

/** A workspace is never removed, so its id never passes to another. */
export function issuerOf(edgeUrl: string, workspace: string): string {
  return `${edgeUrl}/workspaces/${workspace}`;
}

/** A statement holds no secret part of a URL. Two URLs can look the same without theirs, so the server's id is added. */
export function audienceOf(server: { id: string; url: string; urlSecretId: string | null }): string {
  return server.urlSecretId ? `${server.url}#${server.id}` : server.url;
}
