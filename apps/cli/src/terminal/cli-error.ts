/** Scripts depend on these numbers; docs/reference/cli.md lists them. */
export const exitCodes = {
  failed: 1,
  invalid: 2,
  unreachable: 3,
  notPermitted: 4,
  notFound: 5,
  conflict: 6,
  blocked: 7,
  pending: 8,
  upstream: 9,
  brokenChain: 10,
  partlyDone: 11,
  interrupted: 130,
} as const;

export type FailureKind = keyof typeof exitCodes;

/** A failure that is told in words, without a stack trace. It never holds a secret. */
export class CliError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** Further lines. A line break within the message or one of these is shown as an escape. */
    readonly details: string[] = [],
    /** Toolgate's own error code, if it gave one. */
    readonly code?: string,
  ) {
    super(message);
  }
}

const KINDS_OF_CODES: [RegExp, FailureKind][] = [
  [/^(invalid_|credential_required|request_too_large)/, 'invalid'],
  [/^unavailable$/, 'unreachable'],
  [/^(unauthenticated|second_factor_required|forbidden|not_bound)$/, 'notPermitted'],
  [/^(not_found|unknown_)/, 'notFound'],
  [/^conflict$/, 'conflict'],
  [/^(blocked|review_required|host_not_allowed|approval_denied|expired|withdrawn)$/, 'blocked'],
  [/^(paused|quota_exceeded)$/, 'blocked'],
  [/^(upstream_|egress_refused|circuit_open|authorization_required)/, 'upstream'],
];

export function toolgateFailure(code: string, message: string, details?: string[]): CliError {
  const kind = KINDS_OF_CODES.find(([codes]) => codes.test(code))?.[1] ?? 'failed';
  return new CliError(kind, message, details, code);
}

/** For a `catch`: gives undefined for this kind of failure, and throws any other. */
export const unless =
  (kind: FailureKind) =>
  (error: unknown): undefined => {
    if (!(error instanceof CliError) || error.kind !== kind) throw error;
  };
