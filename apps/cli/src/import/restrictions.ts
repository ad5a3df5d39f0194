import type { NewRule, RuleView } from '#admin/rule.schema';
import type { ServerPatch, ServerView } from '#admin/server.schema';
import { readTarget } from '#policy/written-target';
import { type AdminApi, route } from '../api/admin-api.js';
import { CliError } from '../terminal/cli-error.js';
import { fitsPattern, strictest, type ToolFilter } from './tool-filter.js';

/** The description of a server that waits, disabled, for its restrictions. A later import recognises it and finishes the job. */
export const UNFINISHED = 'Its import is not finished, so it may lack restrictions. Import the file again.';

/** What a server offers at present. */
export interface OfferedTools extends Pick<ServerView, 'allowedTools' | 'personal'> {
  blocked: Set<string>;
  isUnfinished: boolean;
}

export function offeredToolsOf(
  { allowedTools, personal, description, label }: ServerView,
  rules: RuleView[],
): OfferedTools {
  const blocked = rules
    .filter(
      ({ effect, agent, group, person, when }) => effect === 'block' && !(agent || group || person || when),
    )
    .map(({ target }) => readTarget(target, { label }));
  return { allowedTools, personal, blocked: new Set(blocked), isUnfinished: description === UNFINISHED };
}

/** The part of a filter that is not in force yet. Undefined if there is none. */
export function stillLacking(
  { only, without, patterns }: ToolFilter,
  { allowedTools, blocked }: OfferedTools,
): ToolFilter | undefined {
  const lacking = {
    only: only && !allowedTools?.every((name) => only.includes(name)) ? only : null,
    without: without.filter((name) => !blocked.has(`tool:${name}`)),
    patterns: patterns.filter((pattern) =>
      allowedTools
        ? allowedTools.some((name) => fitsPattern(name, pattern) && !blocked.has(`tool:${name}`))
        : pattern.includes('*') || !blocked.has(`tool:${pattern}`),
    ),
  };
  return lacking.only || lacking.without.length + lacking.patterns.length > 0 ? lacking : undefined;
}

/** Only ever takes tools away. A block for anyone holds whatever is allowed to an agent, a group or a person. */
export async function restrict(
  api: AdminApi,
  label: string,
  filter: ToolFilter,
  { allowedTools }: Pick<OfferedTools, 'allowedTools'>,
): Promise<void> {
  const block = async (names: string[]): Promise<void> => {
    for (const name of names)
      await api.request('POST', '/rules', {
        connection: label,
        target: `tool:${name}`,
        effect: 'block',
      } satisfies NewRule);
  };
  const narrow = (names: string[]): Promise<unknown> =>
    api.request('PATCH', route('servers', label), { allowedTools: names } satisfies ServerPatch);

  await block(filter.without);
  const { only } = strictest([filter, { ...filter, only: allowedTools }]);
  if (only) {
    const remaining = only.filter((name) => !filter.patterns.some((pattern) => fitsPattern(name, pattern)));
    if (remaining.length !== allowedTools?.length) await narrow(remaining);
    return;
  }
  if (filter.patterns.length === 0) return;

  const hasWildcard = filter.patterns.some((pattern) => pattern.includes('*'));
  const names = await toolNamesOf(api, label, hasWildcard);
  const fits = (name: string): boolean => filter.patterns.some((pattern) => fitsPattern(name, pattern));
  // Blocks would miss a tool that comes later and fits the pattern.
  if (hasWildcard) await narrow(names.filter((name) => !fits(name)));
  else
    await block(
      names.filter((name) => fits(name) && !filter.patterns.includes(name) && !filter.without.includes(name)),
    );
}

async function toolNamesOf(api: AdminApi, label: string, isNeeded: boolean): Promise<string[]> {
  try {
    return (await api.discover(label)).tools.map(({ name }) => name);
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    if (!isNeeded) return [];
    throw new CliError(
      'upstream',
      `A pattern needs the server's list of tools. ${error.message} Then import again.`,
    );
  }
}
