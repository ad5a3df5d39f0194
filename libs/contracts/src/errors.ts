/** Stable error codes, each with the HTTP status that it has outside MCP. */
export const errorStatus = {
  invalid_request: 400,
  invalid_arguments: 400,
  header_mismatch: 400,
  unknown_method: 404,
  unauthenticated: 401,
  second_factor_required: 401,
  forbidden: 403,
  blocked: 403,
  review_required: 403,
  paused: 403,
  result_withheld: 403,
  not_bound: 403,
  host_not_allowed: 403,
  approval_pending: 202,
  approval_denied: 403,
  expired: 410,
  withdrawn: 410,
  unknown_call: 404,
  not_found: 404,
  unknown_name: 404,
  unknown_session: 404,
  conflict: 409,
  request_too_large: 413,
  unsupported_media_type: 415,
  credential_required: 422,
  authorization_required: 422,
  rate_limited: 429,
  quota_exceeded: 429,
  cancelled: 499,
  internal: 500,
  egress_refused: 502,
  upstream_dns: 502,
  upstream_tls: 502,
  upstream_unreachable: 502,
  upstream_unauthorized: 502,
  upstream_oauth: 502,
  upstream_not_mcp: 502,
  upstream_failed: 502,
  upstream_invalid: 502,
  upstream_too_large: 502,
  upstream_busy: 503,
  inspection_failed: 503,
  circuit_open: 503,
  unavailable: 503,
  upstream_timeout: 504,
} as const;

export type ErrorCode = keyof typeof errorStatus;

/** Whether the upstream ran the call. Only `no` makes a repeat safe. */
export type Ran = 'no' | 'unknown' | 'yes';

export interface Failure {
  code: ErrorCode;
  message: string;
  ran: Ran;
  retryAfterMs?: number;
  approval?: { id: string; url: string; expiresAt: string };
  /** Where the server can be connected; `isOwn` if by the caller's person rather than a manager. */
  connect?: { server: string; url: string; isOwn: boolean };
  /** An authorization server's metadata names another issuer than the one that it was read for. */
  issuers?: { expected: string; named: string };
}

/** An error whose message is written for the caller and holds no secret. */
export class ToolgateError extends Error implements Failure {
  readonly ran: Ran;
  readonly retryAfterMs?: number;
  readonly approval?: Failure['approval'];
  readonly connect?: Failure['connect'];
  readonly issuers?: Failure['issuers'];

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: Partial<Omit<Failure, 'code' | 'message'>> = {},
  ) {
    // Nothing shows its stack, and a flood of refusals would pay for several each.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.ran = details.ran ?? 'no';
    this.retryAfterMs = details.retryAfterMs;
    this.approval = details.approval;
    this.connect = details.connect;
    this.issuers = details.issuers;
  }

  static from(failure: Failure): ToolgateError {
    return new ToolgateError(failure.code, failure.message, failure);
  }

  /** The same error, for a call of which something else is known. */
  withRan(ran: Ran): ToolgateError {
    return ToolgateError.from({ ...this.toJSON(), ran });
  }

  toJSON(): Failure {
    const { code, message, ran, retryAfterMs, approval, connect, issuers } = this;
    return { code, message, ran, retryAfterMs, approval, connect, issuers };
  }
}
