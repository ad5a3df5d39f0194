import type { ErrorCode, ToolgateError } from '#contracts/errors';
import { rpcCodes, type RpcReply } from '#contracts/mcp/protocol';
import { HttpRejection } from '#upstream/mcp/rejection';
import type { Symptom } from './standing.js';

/** A call shows that its connection works, shows a symptom, or shows nothing. */
export type Sign = 'works' | Symptom | undefined;

const OUTAGES = new Set<ErrorCode>([
  'upstream_dns',
  'upstream_tls',
  'upstream_unreachable',
  'upstream_timeout',
  'egress_refused',
]);
const FAILURES = new Set<ErrorCode>([
  'upstream_unreachable',
  'upstream_timeout',
  'upstream_oauth',
  'upstream_not_mcp',
  'upstream_failed',
  'upstream_invalid',
]);
/** With these a server says what is wrong with one request. */
const ABOUT_THE_REQUEST = new Set<unknown>([
  rpcCodes.invalidParams,
  rpcCodes.invalidRequest,
  rpcCodes.legacyResourceNotFound,
  rpcCodes.missingCapability,
  rpcCodes.legacyUrlElicitationRequired,
]);

export const REFUSED_TOKEN: Symptom = {
  kind: 'refused',
  code: 'upstream_unauthorized',
  message: 'It refuses its credential.',
};

/** The upstream's own words are left out, since they can quote a call's arguments. */
export function signOfError(error: ToolgateError): Sign {
  const { code, message, ran } = error;
  if (error instanceof HttpRejection) {
    const sign = signOfStatus(error.status);
    // An MCP server has one endpoint, so its 401 is about the credential, and its 404 about the URL.
    if (sign === 'works') return error.status === 404 ? failing(code, 'with HTTP 404') : undefined;
    return sign && { ...sign, code, isCertain: error.status === 401 };
  }
  if (code === 'authorization_required' || code === 'upstream_unauthorized')
    return { kind: 'refused', code, message };
  if (OUTAGES.has(code) && ran === 'no') return { kind: 'outage', code, message };
  return FAILURES.has(code) ? failing(code, `with ${code}`) : undefined;
}

export function signOfStatus(status: number): Sign {
  if (status === 401) return { ...REFUSED_TOKEN, message: 'It refuses its credential with HTTP 401.' };
  if (status === 402 || status === 403) return failing('upstream_unauthorized', `with HTTP ${status}`);
  if (status >= 500) return failing('upstream_failed', `with HTTP ${status}`);
  return status === 429 ? undefined : 'works';
}

/** A tool's own error is an answer. Servers use any error code for a resource or a prompt that they do not have. */
export function signOfReply(method: string, { error }: RpcReply): Sign {
  if (!error) return 'works';
  if (method !== 'tools/call' || ABOUT_THE_REQUEST.has(error.code)) return undefined;
  return failing('upstream_failed', `with the JSON-RPC error ${Number(error.code)}`);
}

function failing(code: ErrorCode, how: string): Symptom {
  return { kind: 'failing', code, message: `Its latest calls have all failed, the last ${how}.` };
}
