import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { CONNECT_TOOL } from '#contracts/grants';
import { objectOf } from '#contracts/json';
import { checkWrappedCall } from '#contracts/mcp/params';
import { connectable } from '../backends/built-in/connect-tool.js';
import { ConnectService } from '../backends/built-in/connect.service.js';
import { RESUME_TOOL } from '../backends/built-in/resume-tool.js';
import { CALL_TOOL, isSearching } from '../backends/built-in/search-tools.js';
import type { CallContext } from '../calls/call-context.js';
import type { CallRequest } from '../calls/call.js';
import { CallPayloads } from '../stored/call-payloads.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import type { Stage } from './stage.js';

/** Some requests stand for another call. From here on they are that call, and are decided and recorded as such. */
@Injectable()
export class UnwrapStage implements Stage<CallRequest, CallRequest> {
  constructor(
    private readonly connecting: ConnectService,
    private readonly storedCalls: StoredCallRepository,
    private readonly payloads: CallPayloads,
  ) {}

  run(request: CallRequest, context: CallContext): CallRequest | Promise<CallRequest> {
    const { name, inputResponses } = request.params;
    const isWrapper = name === CALL_TOOL || name === RESUME_TOOL || name === CONNECT_TOOL;
    return isWrapper || inputResponses !== undefined ? this.unwrap(request, context) : request;
  }

  private async unwrap(given: CallRequest, context: CallContext): Promise<CallRequest> {
    let request = await this.connecting.afterPerson(given);
    const { caller, method, serverLabel } = request;
    const calls = (tool: string): boolean => method === 'tools/call' && request.params.name === tool;

    if (calls(CALL_TOOL) && isSearching(caller, serverLabel)) {
      noteWrapper('call_tool', request, context);
      request = wrappedCall(request);
    }
    if (calls(CONNECT_TOOL) && serverLabel !== undefined && connectable(caller, serverLabel).length > 0) {
      // A server's own endpoint offers this tool too, for that server alone.
      const params = { ...request.params, arguments: { server: serverLabel } };
      request = { ...request, serverLabel: undefined, params };
    }
    if (calls(RESUME_TOOL) && (serverLabel === undefined || context.task)) {
      noteWrapper('resume_call', request, context);
      request = await this.resumed(request, context);
    }
    context.audit.describe(request);
    return request;
  }

  /** The stored call itself, with what belongs to this request. A token that comes now is fresher than a stored one. */
  private async resumed(request: CallRequest, context: CallContext): Promise<CallRequest> {
    const { caller } = request;
    const { _meta, requestState, inputResponses, arguments: args } = request.params;
    const stored = await this.storedCalls.own(caller, String(objectOf(args).id).trim());
    if (stored.method !== 'tools/call')
      throw new ToolgateError('unknown_call', `That is a ${stored.method} request; repeat it instead.`);
    const params = {
      ...(await this.payloads.params(stored, context.shares)),
      _meta,
      requestState,
      inputResponses,
    };
    const withToken = caller.refreshed(caller.userToken ?? (await this.storedCalls.token(stored))) ?? caller;
    context.hasRunBefore = stored.rounds > 0 && stored.state !== 'ready' && stored.state !== 'waiting';
    return { ...request, caller: withToken, params, source: { kind: 'stored', stored } };
  }
}

/** If unwrapping fails, the record is about the wrapper, which no rule refused. */
function noteWrapper(tool: string, { caller }: CallRequest, { audit }: CallContext): void {
  audit.setTool(tool, caller.builtIn);
  // They are another call's, which may be personal, and no inspection has seen them.
  audit.withholdArguments();
  audit.setDecision({ effect: 'allow' });
}

function wrappedCall(request: CallRequest): CallRequest {
  const call = objectOf(request.params.arguments);
  checkWrappedCall(call, 'params.arguments');
  const params = { ...request.params, name: call.name, arguments: call.arguments ?? undefined };
  // The headers mirror the arguments of the wrapper, not those of this call.
  const hasShownLink = request.source.kind === 'mcp' && request.source.hasShownLink;
  return { ...request, params, source: { kind: 'mcp', hasShownLink, isWrapped: true } };
}
