import { STATUS_CODES } from 'node:http';
import type { FastifyReply } from 'fastify';
import { errorStatus, type ToolgateError } from '#contracts/errors';
import { ERROR_HEADER } from '#contracts/providers/proxy';

/** An SDK would take the usual 202 for the provider's own success. */
const PENDING_STATUS = 428;

/** Answers with an RFC 9457 problem document. */
export function sendProblem(reply: FastifyReply, error: ToolgateError): void {
  const { code, message, retryAfterMs, ran, approval, connect, issuers } = error;
  const status = code === 'approval_pending' ? PENDING_STATUS : errorStatus[code];
  const isProxied = reply.request.url.startsWith('/proxy');
  reply.header(ERROR_HEADER, code);
  if (retryAfterMs) reply.header('retry-after', Math.ceil(retryAfterMs / 1000));
  if (code === 'unauthenticated') reply.header('www-authenticate', 'Bearer');
  const problem = {
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    code,
    detail: message,
    issuers,
    ...(ran !== 'no' && { ran }),
    // Vendors' SDKs put `message` in the errors that they throw.
    ...(isProxied && {
      type: `urn:toolgate:error:${code}`,
      message: message.startsWith('Toolgate') ? message : `Toolgate: ${message}`,
      ran,
      approval,
      connect,
    }),
  };
  reply.status(status).type('application/problem+json').send(problem);
}
