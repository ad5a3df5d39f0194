import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { joinBytes } from '#contracts/large-json/join-json';
import type { RpcReply } from '#contracts/mcp/protocol';
import type { Provider } from '#contracts/provider';
import { originsOf } from '#contracts/providers/proxy';
import { MemoryBudget } from '#infrastructure/memory-budget';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import type { Inspector } from '#inspection/inspector';
import type { Decision } from '#policy/decision';
import type { Question } from '#policy/shaped-question';
import type { McpTarget } from '#policy/target';
import { MessageRoom, readWithin } from '#upstream/egress/message-room';
import { withBody } from '../../calls/answer-body.js';
import type { AuditEntry } from '../../calls/audit-entry.js';
import type { Backend, Execution } from '../../calls/backend.js';
import { tracedUpstream } from '../../calls/call-telemetry.js';
import type { ApprovedCall, Call, CallRequest } from '../../calls/call.js';
import type { CatalogueSource } from '../../catalogues/catalogue-source.js';
import { shapedCatalogues } from '../../catalogues/shaped-catalogues.js';
import type { Account, AccountCall, AccountDetail } from './account-call.js';
import { AccountCatalogues } from './account-catalogues.js';
import type { AccountRequest } from './account-request.js';
import { AccountResolver } from './account-resolver.js';
import { AccountSender } from './account-sender.js';
import { accountTargets } from './account-targets.js';
import { cleanAnswer } from './answer.js';
import { searchEndpoints } from './endpoint-search.js';
import { FixedOperations } from './fixed-operations.js';
import { withProxyLinks } from './links.js';
import { OperationCache } from './operation-cache.js';
import { ProviderTools } from './provider-tools.js';
import { bodyScanner } from './request-screening.js';
import { toolResultOf } from './tool-result.js';

const DONE = new ToolgateError('cancelled', 'The call has ended.');

/** SaaS accounts. To MCP clients each is a server with tools, and its rules name the provider's scopes. */
@Injectable()
export class AccountBackend implements Backend<Account, AccountDetail> {
  readonly catalogues: CatalogueSource<Account>;
  readonly targets = accountTargets((account) => this.providerOf(account));

  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
    private readonly budget: MemoryBudget,
    catalogues: AccountCatalogues,
    private readonly fixed: FixedOperations,
    private readonly operations: OperationCache,
    private readonly resolver: AccountResolver,
    private readonly sender: AccountSender,
  ) {
    this.catalogues = shapedCatalogues(catalogues);
  }

  accepts(_request: CallRequest, { kind }: McpTarget): boolean {
    return kind === 'tool';
  }

  resolve(call: Call<Account>, audit: AuditEntry): Promise<AccountCall> {
    return this.resolver.resolve(call, audit);
  }

  explained(account: Account, question: Question): Promise<Question> {
    return this.fixed.explained(account, question);
  }

  inspect(call: AccountCall, inspector: Inspector): Promise<AccountCall> {
    return this.resolver.inspect(call, inspector);
  }

  check({ detail }: AccountCall, { effect }: Decision): void {
    if (effect !== 'review' || detail.kind === 'search' || detail.http.upload.whole) return;
    const limit = `${this.settings.TOOLGATE_MAX_REQUEST_BYTES} bytes (TOOLGATE_MAX_REQUEST_BYTES)`;
    throw new ToolgateError(
      'request_too_large',
      `This request needs review, so its body can have at most ${limit}.`,
    );
  }

  async execute(call: ApprovedCall & AccountCall, execution: Execution): Promise<RpcReply> {
    // Composio sends a request itself, so there is no later moment for this check on that way.
    execution.beforeSend();
    const { connection, detail } = call;
    if (detail.kind === 'search') {
      // Without its operations, an API's paths and names can still be searched.
      const tools = await this.operations
        .of(connection)
        .catch(() => new ProviderTools(this.providerOf(connection), new Map()));
      return { result: await searchEndpoints(call, tools) };
    }
    const { method, url } = detail.http;
    return tracedUpstream(
      () => ({ name: method, attributes: { 'http.request.method': method }, url }),
      () => this.request(call, detail.http, execution),
    );
  }

  private async request(
    call: AccountCall,
    http: AccountRequest,
    { credential, context, beforeSend }: Execution,
  ): Promise<RpcReply> {
    const { caller, connection, source } = call;
    const provider = this.providerOf(connection);
    const finished = new AbortController();
    // `AbortSignal.any` would keep the whole call alive until a full collection.
    const stop = (): void => finished.abort(context.signal.reason);
    if (context.signal.aborted) stop();
    context.signal.addEventListener('abort', stop);
    try {
      const outgoing = { ...http, scan: bodyScanner(http, caller.key), beforeSend };
      const given = await this.sender.send(call, outgoing, credential, finished.signal);
      context.audit.setStatus(given.status);
      const setting = source.kind === 'proxy' ? 'TOOLGATE_MAX_PROXY_BODY_BYTES' : 'TOOLGATE_MAX_RESULT_BYTES';
      const limit = { setting, bytes: this.settings[setting] };
      const clean = cleanAnswer(given, http.method, credential.secrets, limit);
      if (source.kind !== 'proxy') {
        const room = new MessageRoom(this.budget, credential.tenant, this.settings[setting], {
          signal: context.signal,
          stop: (reason) => context.abort(reason),
        });
        const { bytes, share } = await readWithin(room, clean.body);
        if (share) context.keep(share);
        const answer = await context.screens.pass('httpAnswer', withBody(clean, bytes));
        const body = await joinBytes(await Array.fromAsync(answer.body));
        return { result: await toolResultOf(answer, body, http.url, given.hasFailed) };
      }
      const routing = {
        url: http.url,
        origins: originsOf(provider, connection.tenant),
        proxyUrl: `${this.settings.TOOLGATE_EDGE_URL}/proxy/${connection.label}`,
        linkFields: provider.linkFields,
      };
      const answer = await context.screens.pass('httpAnswer', clean);
      return await source.deliver(await withProxyLinks(answer, routing));
    } finally {
      // Frees the connection of an answer that was not read to its end.
      finished.abort(DONE);
    }
  }

  private providerOf(account: Account): Provider {
    return this.state.index.providerOf(account);
  }
}
