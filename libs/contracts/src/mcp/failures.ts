import { type ErrorCode, errorStatus, type Ran, type ToolgateError } from '../errors.js';
import { objectOf } from '../json.js';
import { type RpcCall, rpcCodes, type RpcError, type RpcReply } from './protocol.js';

/** Under this key, in a result's `_meta` or an error's `data`, a program finds Toolgate's own failures. */
const FAILURE_KEY = 'toolgate/error';

/** These concern the HTTP request, whatever its method. */
const TRANSPORT_CODES = new Set<ErrorCode>(['unauthenticated', 'not_bound', 'unknown_session', 'not_found']);

const protocolCodes: Partial<Record<ErrorCode, number>> = {
  invalid_request: rpcCodes.invalidParams,
  unknown_name: rpcCodes.invalidParams,
  unknown_method: rpcCodes.methodNotFound,
  header_mismatch: rpcCodes.headerMismatch,
};

const toolRan: Record<Ran, string> = {
  no: 'The tool did not run.',
  unknown: 'It is not known whether the tool ran; check before repeating the call.',
  yes: 'The tool ran, but its result could not be delivered.',
};

export function toRpcError(error: ToolgateError, code: number = rpcCodes.toolgate): RpcError {
  const { message, ...facts } = error.toJSON();
  return { code, message, data: { [FAILURE_KEY]: facts } };
}

/** One of Toolgate's failures as the reply to a request, with an HTTP status if it is not 200. */
export function failureReply(
  error: ToolgateError,
  { method, params }: RpcCall,
  isModern: boolean,
): { reply: RpcReply; status?: number } {
  if (TRANSPORT_CODES.has(error.code))
    return { reply: { error: toRpcError(error) }, status: errorStatus[error.code] };

  if (error.code === 'unknown_name' && method.startsWith('resources/')) {
    const notFound = toRpcError(error, isModern ? rpcCodes.invalidParams : rpcCodes.legacyResourceNotFound);
    return { reply: { error: { ...notFound, data: { ...objectOf(notFound.data), uri: params?.uri } } } };
  }
  const protocolCode = protocolCodes[error.code];
  if (protocolCode) return { reply: { error: toRpcError(error, protocolCode) } };
  if (method !== 'tools/call') {
    const isPassing = errorStatus[error.code] === 429 || (error.code === 'unavailable' && error.ran === 'no');
    return { reply: { error: toRpcError(error) }, status: isPassing ? errorStatus[error.code] : undefined };
  }

  // As a result rather than an error, so that the model gets to read it.
  const content = [{ type: 'text', text: `${error.message} ${toolRan[error.ran]}` }];
  const result = {
    content,
    isError: true,
    _meta: toRpcError(error).data,
    ...(isModern && { resultType: 'complete' }),
  };
  return { reply: { result } };
}
