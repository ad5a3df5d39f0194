import type { Workspace } from '#contracts/state';
import type { Decision } from './decision.js';
import type { Principal } from './reach.js';

export const PAUSED: Decision = { effect: 'block', decidedBy: 'paused' };

/** Says who is paused and why, if this caller is. It is no part of `judge`, so that a paused agent keeps its list of tools. */
export function whyPaused(
  workspace: Workspace,
  { agent, member }: Pick<Principal, 'agent' | 'member'>,
): string | undefined {
  const pause = workspace.pause ?? agent?.pause ?? member?.pause;
  if (!pause) return undefined;
  const who = workspace.pause ? 'This workspace' : agent?.pause ? `The agent "${agent.name}"` : member!.email;
  return `${who} is paused in Toolgate.${pause.reason ? ` The reason: ${JSON.stringify(pause.reason)}.` : ''}`;
}
