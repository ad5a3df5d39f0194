import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { ConnectionOf } from '#contracts/state';
import { activeTraceparent, mcpSpan, tracing } from '#infrastructure/telemetry/tracing';
import type { Inspector } from '#inspection/inspector';
import { shapedQuestion } from '#policy/shaped-question';
import type { AuditEntry } from '../../calls/audit-entry.js';
import { type Backend, type Execution, namedTargets } from '../../calls/backend.js';
import { tracedUpstream } from '../../calls/call-telemetry.js';
import { type ApprovedCall, type Call, type CallRequest, followedTask } from '../../calls/call.js';
import { refuseIfAmendedSinceStored, withFixedArguments } from '../../calls/fixed-arguments.js';
import type { Moved } from '../../calls/outcome.js';
import type { Unfinished } from '../../calls/task.js';
import { CatalogueCache } from '../../catalogues/catalogue-cache.js';
import type { CatalogueSource } from '../../catalogues/catalogue-source.js';
import { shapedCatalogues } from '../../catalogues/shaped-catalogues.js';
import { HealthRecorder } from '../../health/health-recorder.js';
import { signOfReply } from '../../health/symptoms.js';
import { SessionPool } from '../../sessions/session-pool.js';
import { UpstreamSession } from '../../sessions/upstream-session.js';
import { checkParamHeaders } from '../../translation/requests.js';
import { eraFor } from './era.js';
import { inspectParams } from './inspect-params.js';
import { StatelessRelay } from './stateless-relay.js';
import { type Relay, TaskCaller } from './task-caller.js';

type Server = ConnectionOf<'server'>;

/** Relays calls to MCP servers: directly to one of 2026, and through a session to an older one. */
@Injectable()
export class McpBackend implements Backend<Server> {
  readonly targets = namedTargets;
  readonly explained = shapedQuestion;
  readonly catalogues: CatalogueSource<Server>;

  constructor(
    private readonly cache: CatalogueCache,
    private readonly sessions: SessionPool,
    protected readonly stateless: StatelessRelay,
    private readonly tasks: TaskCaller,
    private readonly health: HealthRecorder,
  ) {
    this.catalogues = shapedCatalogues<Server>(cache);
  }

  accepts({ source }: CallRequest): boolean {
    return source.kind !== 'proxy';
  }

  resolve(given: Call<Server>, audit: AuditEntry): Call<Server> {
    const call = withFixedArguments(given, audit);
    const catalogue = eraFor(call);
    return catalogue === call.catalogue ? call : { ...call, catalogue };
  }

  async inspect(call: Call<Server>, inspector: Inspector): Promise<Call<Server>> {
    const params = await inspectParams(inspector, call.params);
    if (params === call.params) return call;
    // The headers mirror the arguments that came. Those for the upstream are made anew.
    checkMirrors(call);
    const { source } = call;
    return {
      ...call,
      params,
      source: source.kind === 'mcp' ? { ...source, paramHeaders: undefined } : source,
    };
  }

  check(call: Call): void {
    checkMirrors(call);
    refuseIfAmendedSinceStored(call);
  }

  async route(call: Call): Promise<Moved | undefined> {
    const session = this.needsSession(call) ? await this.sessions.sessionFor(call) : undefined;
    return session instanceof UpstreamSession ? undefined : session;
  }

  async execute(call: ApprovedCall, execution: Execution): Promise<RpcReply | Unfinished> {
    return this.executeBy(isStateless(call) ? this.stateless : await this.sessionOf(call), call, execution);
  }

  protected async executeBy(
    relay: Relay,
    call: ApprovedCall,
    execution: Execution,
  ): Promise<RpcReply | Unfinished> {
    const { connection, method, target, catalogue } = call;
    try {
      const reply = await tracedUpstream(
        () => ({ ...mcpSpan(method, target.name, catalogue.protocol.revision), url: connection.url }),
        () =>
          method === 'tools/call' && (catalogue.has('tasks') || followedTask(call))
            ? this.tasks.call(relay, withTraceparent(call), execution)
            : relay.relay(withTraceparent(call), execution),
      );
      this.health.noteCall(call, 'upstreamTask' in reply ? 'works' : signOfReply(method, reply));
      return reply;
    } catch (error) {
      // The server may have moved to another revision or transport.
      if ((error as ToolgateError).code === 'upstream_not_mcp') this.cache.reportOutdated(connection);
      throw error;
    }
  }

  protected needsSession(call: Call): boolean {
    return !isStateless(call);
  }

  protected async sessionOf(call: Call): Promise<UpstreamSession> {
    const session = await this.sessions.sessionFor(call);
    if (session instanceof UpstreamSession) return session;
    // A session can end while its call waits for a person, and another replica can then open it again.
    throw new ToolgateError('unavailable', 'Its session has passed to another executor. Try again.');
  }
}

/** A shaped tool mirrors only the arguments that are its caller's. */
function checkMirrors({ source, item, params }: Call): void {
  if (source.kind === 'mcp' && source.paramHeaders && item)
    checkParamHeaders(item.mirroredParams, params.arguments, source.paramHeaders);
}

export function isStateless({ catalogue }: Call): boolean {
  return catalogue.protocol.transport === 'stateless';
}

/** The server finds the span of its request in `_meta`. With tracing off, it gets the client's own. */
function withTraceparent(call: ApprovedCall): ApprovedCall {
  if (!tracing.isOn) return call;
  const _meta = { ...objectOf(call.params._meta), traceparent: activeTraceparent() };
  return { ...call, params: { ...call.params, _meta } };
}
