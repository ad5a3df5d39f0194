import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import {
  type Authoring,
  type BuiltInInput,
  type BuiltInTool,
  builtInTools,
  isBuiltInTool,
} from '#contracts/built-in';
import { ToolgateError } from '#contracts/errors';
import type { JsonObject } from '#contracts/json';
import type { RpcReply } from '#contracts/mcp/protocol';
import { BUILT_IN_LABEL, exposedName } from '#contracts/names';
import type { Connection, ConnectionOf } from '#contracts/state';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import type { McpTarget } from '#policy/target';
import { checkedArguments } from '../../calls/arguments.js';
import type { AuditEntry } from '../../calls/audit-entry.js';
import { type Backend, type Execution, namedTargets } from '../../calls/backend.js';
import type { ApprovedCall, Call, CallRequest } from '../../calls/call.js';
import { unknownName } from '../../calls/refusal.js';
import { fixedCatalogues } from '../../catalogues/catalogue-source.js';
import { builtInCatalogue, callableCatalogue } from './built-in-catalogue.js';
import { jsonResult, type Run } from './built-in-run.js';
import { checkCall, checkedConnections, isHelperOf } from './check-call.js';
import { ConnectService } from './connect.service.js';
import { SEARCH_TOOL } from './search-tools.js';
import { SearchService } from './search.service.js';

type BuiltIn = ConnectionOf<'built-in'>;

/** Toolgate's own tools, as the connection `toolgate`. A call's detail is the work to do, with its checked arguments. */
@Injectable()
export class BuiltInBackend implements Backend<BuiltIn, Run> {
  readonly catalogues = {
    ...fixedCatalogues(() => builtInCatalogue),
    require: async () => callableCatalogue,
  };
  readonly targets = namedTargets;

  constructor(
    private readonly rpc: RpcClient,
    private readonly search: SearchService,
    private readonly connecting: ConnectService,
  ) {}

  accepts({ source }: CallRequest, { kind }: McpTarget): boolean {
    return source.kind !== 'proxy' && kind === 'tool';
  }

  /** Arguments are checked before a person is asked, and before a secret in them could be stored for that. */
  async resolve(call: Call<BuiltIn>, audit: AuditEntry): Promise<Call<BuiltIn, Run>> {
    const { caller, params, target, serverLabel } = call;
    if (isBuiltInTool(target.name)) {
      // A check's arguments are as private as those of the call that it is about.
      const checked = target.name === 'check_call' ? checkedConnections(call) : [];
      if (checked.some(({ auditArguments }) => auditArguments === false)) audit.withholdArguments();
      const isPersonal = checked.some(({ ownerId }) => ownerId);
      return { ...call, isPersonal, detail: this.prepare(target.name, call) };
    }
    const name = exposedName(BUILT_IN_LABEL, target.name);
    if (serverLabel !== undefined || !isHelperOf(caller, name)) throw unknownName({ kind: 'tool', name });
    audit.setDecision({ effect: 'allow' });
    const detail =
      name === SEARCH_TOOL
        ? this.search.prepare(caller, params.arguments)
        : await this.connecting.prepare(call);
    return { ...call, takesRules: false, detail };
  }

  async execute(
    { detail: run }: ApprovedCall & Call<BuiltIn, Run>,
    { beforeSend, directory }: Execution,
  ): Promise<RpcReply> {
    beforeSend();
    return { result: await run(directory) };
  }

  private prepare(tool: BuiltInTool, call: Call): Run {
    const { caller, params } = call;
    const input = checkedArguments(builtInTools[tool].input as z.ZodType, params.arguments);
    switch (tool) {
      case 'list_connections':
        return async () => jsonResult({ connections: caller.reachable().map(summaryOf) });
      case 'check_call':
        return async (directory) =>
          jsonResult(await checkCall(call, input as BuiltInInput<typeof tool>, directory));
      case 'add_server':
      case 'create_agent':
      case 'map_connection':
        return async () =>
          jsonResult(
            await this.author({
              workspace: caller.workspace,
              memberId: caller.memberId,
              tool,
              input,
            } as Authoring),
          );
    }
  }

  private author(request: Authoring): Promise<JsonObject> {
    return this.rpc.call('registry.author', request).catch((error: ToolgateError) => {
      // The registry's "not found" is about the arguments. To an edge, that code would mean the endpoint itself.
      if (error.code === 'not_found') throw new ToolgateError('invalid_arguments', error.message);
      throw error.code === 'unavailable' ? error.withRan('unknown') : error;
    });
  }
}

function summaryOf(connection: Connection): JsonObject {
  const { label, name, description, kind } = connection;
  return { label, name, description, kind, ...(kind === 'account' && { provider: connection.providerId }) };
}
