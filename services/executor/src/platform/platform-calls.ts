import { Injectable } from '@nestjs/common';
import { type Failure, ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { JsonText } from '#contracts/json-text';
import { joinBytes } from '#contracts/large-json/join-json';
import { BUILT_IN_LABEL } from '#contracts/names';
import type { CallView, PlatformRequest } from '#contracts/platform-api';
import type { CallerAuth } from '#contracts/rpc/call-messages';
import { subjects } from '#contracts/subjects';
import { asToolgateError } from '#infrastructure/log';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { Bus } from '#infrastructure/nats/bus';
import type { CallReply } from '#infrastructure/rpc/executor-client';
import { traceIdOf } from '#infrastructure/telemetry/tracing';
import { ApprovalService } from '../approvals/approval.service.js';
import { resuming } from '../backends/built-in/resume-tool.js';
import type { Caller } from '../callers/caller.js';
import { PLAIN_CLIENT } from '../calls/call.js';
import { PipelineService } from '../pipeline/pipeline.service.js';
import { CallAnnouncer } from '../stored/call-announcer.js';
import { CANCELLED_UNRUN, endedUnrun, isPassing, keepsApproval, statusOf } from '../stored/endings.js';
import type { StoredCall } from '../stored/stored-call.entity.js';
import type { CallChanged } from '../stored/call-changed.js';
import { StoredCallRepository } from '../stored/stored-call.repository.js';
import { StoredResults } from '../stored/stored-results.js';
import { CallRunner } from './call-runner.js';
import type { PlatformClient } from './platform-client.js';

/** Calls as platforms make and follow them. However a call ends, that is its status, not an error of the request. */
@Injectable()
export class PlatformCalls {
  constructor(
    private readonly bus: Bus,
    private readonly budget: MemoryBudget,
    private readonly pipeline: PipelineService,
    private readonly store: StoredCallRepository,
    private readonly results: StoredResults,
    private readonly runner: CallRunner,
    private readonly announcer: CallAnnouncer,
    private readonly approvals: ApprovalService,
  ) {}

  async request(
    caller: Caller,
    auth: CallerAuth,
    request: PlatformRequest<'calls.request'>,
    client: PlatformClient,
  ): Promise<CallView> {
    const { tool: name, arguments: args, async: isAsync, idempotencyKey } = request;
    const params = { name, arguments: args };
    if (!isAsync && !idempotencyKey)
      return this.waitFor(this.runner.call(auth, { params, gone: client.whenGone?.() }), caller, client);

    const requestDigest = digestJson([name, args ?? {}]);
    // A repeat gets the first outcome even if the tool has since been blocked or removed.
    let stored = idempotencyKey
      ? await this.store.find(caller.workspace, { callerId: caller.id, idempotencyKey })
      : undefined;
    try {
      const traceId = traceIdOf(auth.traceparent);
      stored ??= await this.pipeline.store(
        { caller, client: PLAIN_CLIENT, method: 'tools/call', params, traceId, source: { kind: 'mcp' } },
        { isAsync, idempotencyKey, requestDigest },
      );
    } catch (error) {
      return viewOfFailure(asToolgateError(error).toJSON());
    }
    if (idempotencyKey && stored.requestDigest !== requestDigest) {
      throw new ToolgateError(
        'conflict',
        'This idempotency key was used for another tool or other arguments.',
      );
    }
    return isAsync || stored.state === 'finished'
      ? this.view(stored, client)
      : this.run(caller, auth, stored, client);
  }

  async get(caller: Caller, auth: CallerAuth, id: string, client: PlatformClient): Promise<CallView> {
    const stored = await this.store.own(caller, id);
    if (stored.state === 'ready' && !stored.isAsync && stored.approval === 'approved')
      return this.run(caller, auth, stored, client);
    if (stored.state === 'finished' && stored.isJoinable)
      await this.store.change(stored, () => ({ isJoinable: false }));
    return this.view(stored, client);
  }

  /** A running call is told to stop, and says `cancelled` once it has. */
  async cancel(caller: Caller, id: string, client: PlatformClient): Promise<CallView> {
    const stored = await this.store.change(await this.store.own(caller, id), (now) =>
      now.state === 'waiting' || now.state === 'ready' ? endedUnrun(now, CANCELLED_UNRUN) : undefined,
    );
    if (stored.state === 'running')
      this.bus.publish<CallChanged>(subjects.storedCallChanged, { id: stored.id, cancel: true });
    return this.view(stored, client);
  }

  async decide(
    caller: Caller,
    { id, decision, reason }: PlatformRequest<'approvals.decide'>,
    client: PlatformClient,
  ): Promise<CallView> {
    const { workspace, connection } = await this.store.own(caller, id);
    // Or the key alone could widen its own reach, for good.
    if (decision === 'approve' && connection === BUILT_IN_LABEL)
      throw new ToolgateError(
        'forbidden',
        'A change to the workspace is approved in Toolgate, not through a platform.',
      );
    const viewer = {
      name: `${caller.member!.email} (through a platform)`,
      memberId: caller.member!.id,
      isManager: false,
    };
    await this.approvals.decide({ workspace, viewer, id, decision, reason });
    return this.view(await this.store.own(caller, id), client);
  }

  /** A call that is reported as ended never runs later. An approved one that can still run is `accepted`. */
  private async run(
    caller: Caller,
    auth: CallerAuth,
    stored: StoredCall,
    client: PlatformClient,
  ): Promise<CallView> {
    const view = {
      ...(await this.waitFor(this.runner.call(auth, { params: resuming(stored) }), caller, client)),
      id: stored.id,
    };
    if (!view.error) return view;
    const error = ToolgateError.from(view.error as Failure);
    const ending = this.store.change(stored, (now) => {
      const mayRun =
        now.isAsync ||
        (now.approval === 'approved' && (keepsApproval(error) || error.code === 'credential_required'));
      if (now.state !== 'ready' || mayRun) return undefined;
      return { ...endedUnrun(now, error), ...(isPassing(error) && { idempotencyKey: null }) };
    });
    // A failure of PostgreSQL now must not hide from the caller that the call may have run.
    const after = await (error.ran === 'no' ? ending : ending.catch(() => undefined));
    return after?.state === 'ready' ? { ...view, status: 'accepted' } : view;
  }

  private async waitFor(
    call: Promise<CallReply>,
    caller: Caller,
    { shares }: PlatformClient,
  ): Promise<CallView> {
    try {
      const { member, json, rest, size } = await call;
      const parts = [json];
      if (rest) {
        shares.keep(await this.budget.parts.platformResults.acquire([caller.workspace, caller.id], size!));
        for await (const chunk of rest) parts.push(chunk);
      }
      // An executor has written it, so it is valid and need not be read.
      return {
        status: 'completed',
        [member === 'result' ? 'result' : 'rpcError']: new JsonText(await joinBytes(parts)),
      };
    } catch (error) {
      return viewOfFailure(asToolgateError(error).toJSON());
    }
  }

  private async view(stored: StoredCall, { shares }: PlatformClient): Promise<CallView> {
    const { id, state, expiresAt } = stored;
    if (state === 'waiting')
      return {
        id,
        status: 'pending',
        approval: { id, url: this.announcer.approvalUrl(stored), expiresAt: expiresAt.toISOString() },
      };
    if (state !== 'finished') return { id, status: state === 'ready' ? 'accepted' : 'running' };
    const outcome = await this.results.handOver(stored, shares);
    return outcome.failure
      ? { ...viewOfFailure(outcome.failure), id }
      : { id, status: 'completed', result: outcome.reply.result, rpcError: outcome.reply.error };
  }
}

function viewOfFailure({ approval, ...error }: Failure): CallView {
  return approval
    ? { id: approval.id, status: 'pending', approval }
    : { status: statusOf({ failure: error }), error };
}
