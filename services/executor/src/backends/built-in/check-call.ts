import type { BuiltInInput } from '#contracts/built-in';
import { ToolgateError } from '#contracts/errors';
import { CONNECT_TOOL } from '#contracts/grants';
import { type JsonObject, objectOf } from '#contracts/json';
import { labelOfExposedName } from '#contracts/names';
import type { Connection } from '#contracts/state';
import type { Caller } from '../../callers/caller.js';
import type { Directory } from '../../calls/backend.js';
import type { Call } from '../../calls/call.js';
import { connectable } from './connect-tool.js';
import { RESUME_TOOL } from './resume-tool.js';
import { CALL_TOOL, isSearching, SEARCH_TOOL } from './search-tools.js';

/** Whether the caller has this tool among those that help with other calls. They take no rules. */
export function isHelperOf(caller: Caller, tool: unknown): boolean {
  if (tool === SEARCH_TOOL) return isSearching(caller);
  return tool === RESUME_TOOL || (tool === CONNECT_TOOL && connectable(caller).length > 0);
}

export async function checkCall(
  { caller, client, traceId }: Call,
  { tool, arguments: args }: BuiltInInput<'check_call'>,
  directory: Directory,
): Promise<JsonObject> {
  const params = tool === CALL_TOOL && isSearching(caller) ? objectOf(args) : { name: tool, arguments: args };
  if (isHelperOf(caller, params.name)) return { effect: 'allow' };
  try {
    const request = {
      caller,
      client,
      traceId,
      method: 'tools/call',
      params,
      source: { kind: 'mcp' },
    } as const;
    const { effect, scope } = await directory.decisionOn(request);
    return { effect, scope };
  } catch (error) {
    const { code, message } = error as ToolgateError;
    if (code === 'unknown_name') return { effect: 'block' };
    throw code === 'invalid_request' ? new ToolgateError('invalid_arguments', message) : error;
  }
}

/** The connections that a check may be about. It carries the arguments of a call to one of them. */
export function checkedConnections({ caller, params }: Call): Connection[] {
  const checked = objectOf(params.arguments);
  return [checked.tool, objectOf(checked.arguments).name].flatMap((name) =>
    typeof name === 'string' ? (caller.connection(labelOfExposedName(name) ?? '') ?? []) : [],
  );
}
