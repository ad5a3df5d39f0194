import { decodeJwt, decodeProtectedHeader } from 'jose';
import { STATEMENT_TYPE } from './identity-assertions.js';
import { labelSchema } from './names.js';

/** What the registry, which issues access tokens, and the edge, which checks them, agree on. */

export const TOKEN_ALGORITHM = 'ES256';
/** The only scope. What a caller may do is a matter for policy. */
export const MCP_SCOPE = 'mcp';
/** Holds the hash of the key that the consent made. No route takes a hash in place of a key, so it opens nothing by itself. */
export const KEY_CLAIM = 'toolgate_key';

/** An MCP endpoint that a token can be for. */
export interface McpResource {
  /** Below the edge's URL. */
  path: string;
  url: string;
  label?: string;
}

/** The endpoint at a path of the edge, if there could be one. It says nothing of which servers exist. */
export function mcpResourceAt(edgeUrl: string, path: string): McpResource | undefined {
  const match = /^(\/mcp(?:\/([\w-]+))?)\/?$/.exec(path);
  if (!match || !labelSchema.optional().safeParse(match[2]).success) return undefined;
  return { path: match[1]!, url: new URL(edgeUrl + match[1]!).href, label: match[2] };
}

export function mcpResourceNamed(edgeUrl: string, indicator: string): McpResource | undefined {
  const base = new URL(`${edgeUrl}/`).href;
  const given = URL.parse(indicator)?.href;
  return given?.startsWith(base) ? mcpResourceAt(edgeUrl, given.slice(base.length - 1)) : undefined;
}

/** Whether this claims to be one of Toolgate's tokens or statements. It verifies nothing, so use it only to refuse. */
export function isAccessToken(token: string): boolean {
  try {
    const jwt = token.replace(/^Bearer +/i, '');
    return KEY_CLAIM in decodeJwt(jwt) || decodeProtectedHeader(jwt).typ === STATEMENT_TYPE;
  } catch {
    return false;
  }
}
