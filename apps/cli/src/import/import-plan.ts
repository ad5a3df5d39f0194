import { isDeepStrictEqual } from 'node:util';
import { type CommandLine, identityOf } from '#admin/hosted-programs';
import type { Hosting } from '#admin/hosted.schema';
import { maskUrl, URL_MASK } from '#contracts/credentials';
import { BUILT_IN_LABEL, labelFromName, labelSchema } from '#contracts/names';
import { readEntry } from './client-entry.js';
import type { FileEntry } from './client-file.js';
import { staysLocal } from './entry-program.js';
import { type HostedPlan, type HostingOptions, notesOf, planHosting } from './hosted-plan.js';
import { hasPlaceholder } from './placeholder-syntax.js';
import { separateBlanks } from './placeholders.js';
import { type RemoteServer, Unimportable } from './remote-server.js';
import { type OfferedTools, stillLacking } from './restrictions.js';
import { describeFilter, strictest, type ToolFilter } from './tool-filter.js';

export interface Item {
  name: string;
  line: number;
  action: 'add' | 'added' | 'restrict' | 'restricted' | 'exists' | 'skip' | 'conflict' | 'failed';
  label?: string;
  /** The URL with its secret parts masked, or the package of a hosted server. */
  url?: string;
  notes: string[];
  /** Holds the file's secrets. */
  server?: ReturnType<typeof readEntry>;
  hosted?: HostedPlan;
  /** For a server that exists already: what it offers, and the part of the file's filter that it lacks. */
  existing?: { offered: OfferedTools; lacking?: ToolFilter };
}

export interface Existing {
  /** By label: a server's masked URL, or null for an account or a hosted server. */
  urls: Map<string, string | null>;
  /** Those of the hosted servers, by label. */
  programs?: Map<string, CommandLine>;
  /** Missing for anybody but an admin. */
  hosting?: Hosting & { options: HostingOptions };
  /** What each existing server offers, by its label. */
  offeredByLabel?: Map<string, OfferedTools>;
  /** The servers are to be personal. */
  isPersonal?: boolean;
  edgeUrl: string;
}

/** What becomes of each entry. Labels depend on the file alone, so a second import finds what the first added. */
export function planImport(entries: FileEntry[], existing: Existing): Item[] {
  const items: Item[] = [];
  for (const entry of entries) {
    const { name, line } = entry;
    try {
      items.push({ name, line, ...planEntry(entry, items, existing) });
    } catch (error) {
      if (!(error instanceof Unimportable)) throw error;
      items.push({ name, line, action: 'skip', notes: [error.message] });
    }
  }
  return separateBlanks(items).map((item) => withRestrictions(item, existing));
}

/** Restrictions are planned last, because a later entry for the same server can add to them. */
function withRestrictions(item: Item, { offeredByLabel, isPersonal }: Existing): Item {
  const { action, server, label, notes } = item;
  if (action === 'add') return { ...item, notes: [...describeFilter(server!.tools), ...notes] };
  const offered = action === 'exists' && offeredByLabel?.get(label!);
  if (!offered) return item;
  const lacking = stillLacking(server!.tools, offered);
  if (!lacking && !offered.isUnfinished) return item;
  if (isPersonal && !offered.personal)
    return {
      ...item,
      action: 'conflict',
      notes: ['A shared server has this label, and offers tools that the entry does not.'],
    };
  const news = [
    ...(offered.isUnfinished ? ['An earlier import left it unfinished.'] : []),
    ...(lacking ? describeFilter(lacking) : []),
  ];
  return { ...item, action: 'restrict', existing: { offered, lacking }, notes: [...news, ...notes] };
}

function planEntry(entry: FileEntry, earlier: Item[], existing: Existing): Omit<Item, 'name' | 'line'> {
  const { urls, programs, edgeUrl } = existing;
  if (entry.isReplaced) throw new Unimportable('A later entry has the same name, and clients use that one.');
  const server = readEntry(entry.value);
  server.isDisabled ||= entry.isDisabled;
  server.tools = strictest([server.tools, entry.tools]);
  const url = server.program ? '' : shownUrl(server.url);
  if (entry.name.toLowerCase() === BUILT_IN_LABEL || server.url.startsWith(`${edgeUrl}/`))
    throw new Unimportable('It leads to Toolgate itself.');
  const urlAndAuthOf = (each?: RemoteServer): unknown =>
    each && [each.url, each.headers, each.oauth, each.program];
  const duplicate = earlier.find(
    (item) => item.name === entry.name && isDeepStrictEqual(urlAndAuthOf(item.server), urlAndAuthOf(server)),
  );
  if (duplicate) {
    duplicate.server!.tools = strictest([duplicate.server!.tools, server.tools]);
    throw new Unimportable(`It is the same as the entry on line ${duplicate.line}.`);
  }

  const label = labelOf(entry, url, new Set(earlier.map((item) => item.label)));
  const hosted = server.program && hostedPlanOf(server.program, label, existing);
  const planned = { label, url: hosted?.title ?? url, server, hosted };
  const stored = urls.get(label);
  if (stored === undefined) {
    const notes = [
      ...(hosted ? notesOf(hosted) : []),
      ...(server.leftOut.length > 0 ? [`Not taken over: ${server.leftOut.join(', ')}.`] : []),
    ];
    return {
      ...planned,
      action: 'add',
      notes: server.isDisabled ? ['Disabled, as in the file.', ...notes] : notes,
    };
  }
  const program = programs?.get(label);
  const given = server.program && {
    command: hosted!.command,
    args: server.program.args,
    env: Object.fromEntries(server.program.env),
  };
  if (program && given && identityOf(program) === identityOf(given))
    return {
      ...planned,
      action: 'exists',
      notes: ['Its version, arguments and variables are not compared.'],
    };
  const mayBeSame = url === URL_MASK || URL.parse(url)?.origin === URL.parse(stored ?? '')?.origin;
  if (stored !== null && (stored === url || (hasPlaceholder(server.url) && mayBeSame))) {
    const hasHiddenPart = stored !== server.url || server.headers.length > 0 || server.oauth;
    return {
      ...planned,
      action: 'exists',
      notes: hasHiddenPart ? ['Secrets and hidden parts of the URL are not compared.'] : [],
    };
  }
  const owner = stored ? `the server at ${stored}` : program ? 'another hosted server' : 'an account';
  return { ...planned, action: 'conflict', notes: [`The label belongs to ${owner}. Rename the entry.`] };
}

function hostedPlanOf(
  program: NonNullable<RemoteServer['program']>,
  label: string,
  { hosting, isPersonal }: Existing,
): HostedPlan {
  if (isPersonal) throw staysLocal('A hosted server cannot be personal.');
  if (!hosting) throw staysLocal('Only an admin can add a hosted server.');
  return planHosting(program, label, hosting, hosting.options);
}

/** Masks a URL as the API does. Nothing is known of a URL whose host or port is still a placeholder. */
function shownUrl(text: string): string {
  if (/^([^/]*\/\/)?[^/]*\$\{/.test(text)) return URL_MASK;
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Unimportable('Its URL does not begin with http:// or https://, or is malformed.');
  if (url.username || url.password)
    throw new Unimportable('Its URL holds a user or password. Move them to an Authorization header.');
  return maskUrl(url);
}

function labelOf({ name, project }: FileEntry, url: string, taken: Set<string | undefined>): string {
  const stem =
    labelSchema.safeParse(name.toLowerCase()).data ??
    (labelFromName(name) || labelFromName(URL.parse(url)?.hostname ?? 'server'));
  const folder = project?.split(/[\\/]/).findLast(Boolean);
  const isFree = (label: string): boolean => !taken.has(label) && labelSchema.safeParse(label).success;
  let label = isFree(stem) || !folder ? stem : labelFromName(`${stem} ${folder}`);
  for (let number = 2; !isFree(label); number++) label = labelFromName(`${stem.slice(0, 27)} ${number}`);
  return label;
}
