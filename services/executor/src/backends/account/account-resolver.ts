import { Injectable } from '@nestjs/common';
import { httpMethods } from '#contracts/endpoint';
import { ToolgateError } from '#contracts/errors';
import { withoutIdentityHeader } from '#contracts/identity-assertions';
import type { JsonObject } from '#contracts/json';
import type { Provider } from '#contracts/provider';
import { ENDPOINTS_TOOL, originsOf, REQUEST_TOOL } from '#contracts/providers/proxy';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { Inspector } from '#inspection/inspector';
import { turnsOnMarks } from '#policy/examine';
import { EndpointMap } from '#policy/http/endpoint-map';
import { targetOfArguments } from '#policy/http/request-target';
import { readPath } from '#policy/request-path';
import type { AuditEntry } from '../../calls/audit-entry.js';
import type { Call, HttpRequest } from '../../calls/call.js';
import { examinationOf } from '../../calls/present-state.js';
import { refusalOf } from '../../calls/refusal.js';
import { bodyTooLarge } from '../../calls/upload.js';
import type { Account, AccountCall } from './account-call.js';
import { type AccountRequest, argumentsOf } from './account-request.js';
import { requestOfArguments, restOfArguments, searchOf } from './account-tools.js';
import { FixedOperations } from './fixed-operations.js';
import { headersToSend, kindOfContent } from './headers.js';
import { inspectRequest } from './inspect-request.js';
import { OperationCache } from './operation-cache.js';
import { screenRequest } from './request-screening.js';
import { requestOfTypedCall, type TypedCall, typedCallOf } from './typed-request.js';

/** Turns a call of an account's tool, or a request to /proxy, into the one request that is judged and sent. */
@Injectable()
export class AccountResolver {
  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
    private readonly operations: OperationCache,
    private readonly fixed: FixedOperations,
  ) {}

  async resolve(call: Call<Account>, audit: AuditEntry): Promise<AccountCall> {
    if (call.target.name === ENDPOINTS_TOOL) {
      searchOf(call.params.arguments);
      return {
        ...call,
        target: { kind: 'request', name: ENDPOINTS_TOOL, scopes: [] },
        detail: { kind: 'search' },
      };
    }
    const { TOOLGATE_MAX_REQUEST_BYTES: readable, TOOLGATE_MAX_PROXY_BODY_BYTES: sendable } = this.settings;
    const typed = typedCallOf(call);
    const given = typed ? await this.requestOfOperation(typed, call, audit) : rawRequestOf(call);
    const provider = this.state.index.providerOf(call.connection);
    if (typed) audit.setTool(REQUEST_TOOL, call.connection);
    audit.setRequest(given);
    const http = checked(given, provider, call);
    audit.setRequest({ method: http.method, host: http.url.host, target: http.url.pathname });

    const { headers, upload } = http;
    const length = Number(headers['content-length'] ?? NaN);
    if (length > sendable) throw bodyTooLarge(sendable);
    // A body that is held can be judged, and sent again with a renewed token. The others stream.
    const gather = (): Promise<void> | false => !(length > readable) && upload.gather(readable);
    if (length > 0 || headers['content-encoding'] || kindOfContent(headers['content-type']) !== 'other')
      await gather();
    let resolved = this.described(call, http, provider);
    const isFixed = this.fixed.concern(resolved);
    if (!upload.whole && (isFixed || mayNeedReview(resolved))) {
      await gather();
      resolved = this.described(call, http, provider);
    }
    audit.setArguments(resolved.params.arguments);
    if (isFixed) await this.fixed.check(resolved, http);
    return resolved;
  }

  /** A body that would be streamed is held first, as far as it can be. */
  async inspect(call: AccountCall, inspector: Inspector): Promise<AccountCall> {
    if (call.detail.kind === 'search') return call;
    const { http } = call.detail;
    const wasWhole = http.upload.whole !== undefined;
    await http.upload.gather(this.settings.TOOLGATE_MAX_REQUEST_BYTES);
    const passed = await inspectRequest(inspector, http);
    if (passed === http && wasWhole) return call;
    return this.described(call, passed, this.state.index.providerOf(call.connection));
  }

  private async requestOfOperation(
    typed: TypedCall,
    call: Call<Account>,
    audit: AuditEntry,
  ): Promise<HttpRequest> {
    const { caller, connection: account } = call;
    const tools = await this.operations.of(account);
    try {
      return requestOfTypedCall(this.fixed.putInto(account, typed), tools, account);
    } catch (error) {
      // What is wrong with the arguments would describe an operation that lists and searches hide.
      const target = EndpointMap.of(tools.provider).operation(typed.id);
      const decision = target && caller.judge(account, { target, isListing: true })?.mildest;
      if (!target || decision?.effect !== 'block') throw error;
      audit.setDecision(decision);
      throw refusalOf({ ...call, target: { kind: 'request', name: typed.id, scopes: [target] } }, decision);
    }
  }

  private described(call: Call<Account>, http: AccountRequest, provider: Provider): AccountCall {
    const args: JsonObject = argumentsOf(http, provider, this.settings.TOOLGATE_MAX_JSON_DEPTH);
    // /proxy is sent the request again, but a stored call of the tool must hold all that it takes to send it.
    if (call.source.kind !== 'proxy') Object.assign(args, restOfArguments(http, args));
    screenRequest(http, call.caller.key, this.settings.TOOLGATE_MAX_REQUEST_BYTES);

    return {
      ...call,
      detail: { kind: 'request', http },
      params: { ...call.params, name: REQUEST_TOOL, arguments: args },
      target: targetOfArguments(provider, args),
    };
  }
}

function rawRequestOf({ source, params }: Call): HttpRequest {
  return source.kind === 'proxy'
    ? source.request
    : requestOfArguments(params.arguments, source.kind === 'stored');
}

/** The caller's marks have yet to be read, so a block that turns on them may give way to a review. */
function mayNeedReview(call: Call): boolean {
  const { strictest, mildest, matched } = examinationOf(call);
  if (strictest.effect === 'review') return true;
  return turnsOnMarks({ matched }) && [mildest, ...matched].some(({ effect }) => effect === 'review');
}

function checked(
  { method, host, target, headers, upload }: HttpRequest,
  provider: Provider,
  call: Call<Account>,
): AccountRequest {
  const { tenant, label } = call.connection;
  const origins = originsOf(provider, tenant).map((origin) => new URL(origin));
  const origin = host === undefined ? origins[0] : origins.find((each) => each.host === host.toLowerCase());
  if (!origin) {
    const hosts = origins.map((each) => each.host).join(', ');
    throw new ToolgateError('host_not_allowed', `The account "${label}" reaches only these hosts: ${hosts}.`);
  }
  if (!httpMethods.some((known) => known === method))
    throw new ToolgateError('invalid_arguments', `The method must be one of ${httpMethods.join(', ')}.`);

  const [, path, query = ''] = /^([^?]*)(.*)$/s.exec(target)!;
  const url = new URL(readPath(path || '/').canonical, origin);
  url.search = query;
  const sent = {
    ...withoutIdentityHeader(provider.headers),
    ...headersToSend(headers, provider.apiKey?.header),
  };
  return { method, url, headers: sent, upload };
}
