export interface Issuers {
  expected: string;
  named: string;
}

/** An answer other than a success. The message is fit to show. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** An authorization server's metadata names another issuer than was expected. */
    readonly issuers?: Issuers,
    readonly code?: string,
  ) {
    super(message);
  }
}

/** Whether the server understood the request and said no: with one of these statuses, if any is given. */
export function isRefusal(error: unknown, ...statuses: number[]): error is ApiError {
  if (!(error instanceof ApiError)) return false;
  return statuses.length > 0 ? statuses.includes(error.status) : error.status < 500;
}
