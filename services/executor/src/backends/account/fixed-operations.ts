import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { FixedArguments } from '#contracts/shapes/fixed-arguments';
import { toolShapeOf } from '#contracts/tool-shape';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Inspector } from '#inspection/inspector';
import { inspectValue } from '#inspection/messages';
import { localSearch } from '#inspection/search';
import { withFixedFacts } from '#openapi/shapes/fixed-facts';
import { unfixedIn } from '#openapi/shapes/fixed-request';
import { EndpointMap } from '#policy/http/endpoint-map';
import { readPath } from '#policy/request-path';
import type { Question } from '#policy/shaped-question';
import { operationIdsOf, type Target } from '#policy/target';
import { hasBeenSent } from '../../calls/call.js';
import { fixedAnew, toolsOf } from '../../calls/fixed-arguments.js';
import { argumentsOutline } from '../../calls/outlines.js';
import { inspectionsOf } from '../../inspection/covering.js';
import type { Account, AccountCall } from './account-call.js';
import { type AccountRequest, parsedBody } from './account-request.js';
import { OperationCache } from './operation-cache.js';
import type { TypedCall } from './typed-request.js';

/** Holds every way to an operation to its fixed arguments. A typed call is given them, and any request must have them. */
@Injectable()
export class FixedOperations {
  constructor(
    private readonly settings: Settings,
    private readonly state: StateFollower,
    private readonly operations: OperationCache,
  ) {}

  putInto(account: Account, { id, args }: TypedCall): TypedCall {
    return { id, args: fixedOf(account, id)?.putInto(args) ?? args };
  }

  /** Whether the request needs `check`. */
  concern(call: AccountCall): boolean {
    const { connection, target } = call;
    if (!connection.toolShapes || hasBeenSent(call)) return false;
    return toolsOf(target, connection).some((id) => fixedOf(connection, id));
  }

  /** A typed call's request is checked too, since another of its arguments could stand in for a fixed one. */
  async check(call: AccountCall, http: AccountRequest): Promise<void> {
    const { connection, target, source } = call;
    const { method, url, headers, upload } = http;
    const refusal = (reason: string): ToolgateError =>
      source.kind === 'stored' ? fixedAnew() : new ToolgateError('invalid_arguments', reason);
    const [map, path] = [EndpointMap.of(this.state.index.providerOf(connection)), readPath(url.pathname)];
    if (map.isBatch(path))
      throw refusal(
        `A batch could run operations of "${connection.label}" without their fixed arguments. Send each request by itself.`,
      );
    // GraphQL that cannot be read runs no other operation, but its own path may be one.
    const isOpaque = target.kind === 'request' && target.isOpaque;
    const ids = isOpaque ? map.operationsAt(method, path) : idsOf(target);
    const request = {
      ...{ path: url.pathname, query: url.search.slice(1), headers, body: upload.whole },
      readJson: (text: string) => parsedBody(text, 'application/json', this.settings.TOOLGATE_MAX_JSON_DEPTH),
    };
    for (const id of ids) {
      const fixed = fixedOf(connection, id);
      if (!fixed) continue;
      const tool = (await this.operations.of(connection)).get(id);
      if (!tool)
        throw refusal(
          `The operation "${id}" has fixed arguments, and its provider no longer says where they go.`,
        );
      let fault = unfixedIn(request, tool.endpoint, tool.operation, fixed);
      if (fault !== undefined && source.kind === 'stored')
        fault = unfixedIn(request, tool.endpoint, tool.operation, await this.redacted(call, fixed));
      if (fault !== undefined)
        throw refusal(
          `${JSON.stringify(fault.slice(0, 200))} is fixed for the operation "${id}". This request lacks it, has another value for it, or could be read so. Call the operation by its tool or its id, and leave out all that names this argument.`,
        );
    }
  }

  /** A question about an operation, as its tool would bring it. */
  async explained(account: Account, { target, args }: Question): Promise<Question> {
    for (const id of idsOf(target)) {
      const fixed = args && fixedOf(account, id);
      const tool = fixed && (await this.operations.of(account)).get(id);
      if (tool) args = withFixedFacts(args!, fixed, tool.endpoint, tool.operation);
    }
    return { target, args };
  }

  /** A call is stored after its inspection, and so has the fixed values as that has left them. */
  private async redacted(call: AccountCall, { values }: FixedArguments): Promise<FixedArguments> {
    const inspections = inspectionsOf(this.state.index, call, 'arguments');
    const inspector = new Inspector(
      await localSearch(inspections.filter(({ action }) => action === 'redact')),
    );
    return FixedArguments.of(await inspectValue(inspector, values, '', argumentsOutline), 'account');
  }
}

function fixedOf(account: Account, id: string): FixedArguments | undefined {
  return FixedArguments.ofShape(toolShapeOf(account, id), 'account');
}

function idsOf(target: Target): string[] {
  return target.kind === 'request' ? operationIdsOf(target) : [];
}
