import type { Catalogue, Definition, DefinitionChange } from '#contracts/catalogue';
import { Pace } from '#contracts/large-json/pace';
import { mendDefinition } from '../mending/mend-definition.js';
import { digestOf } from './digests.js';
import { hiddenTextIn } from './hidden-text.js';

/**
 * The accepted definitions of tools. They outlast any edit of the server, and the tools themselves, so that one cannot
 * come back changed and pass as accepted. A server may describe a tool to each person differently, so a person's
 * catalogue has its `own`. `common` are the latest for the whole server, and are what a newcomer is held to.
 */
export interface Accepted {
  own?: Definition[];
  common?: Definition[];
  /** The ids of definitions whose hidden text a manager was told of. No other definition with any counts as accepted. */
  hidden?: string[];
}

/** With it, a limit in bytes also bounds the number of tiny definitions. */
const LEAST_COUNTED_BYTES = 1000;
/** A tool whose id is forgotten is held again. */
const MAX_HIDDEN_IDS = 2000;

export interface Settled extends Required<Accepted> {
  catalogue: Catalogue;
}

/**
 * For a server's very first catalogue, and for one whose changes are accepted automatically. Only tools with hidden text
 * are held.
 */
export async function acceptVisible(
  found: Catalogue,
  accepted: Accepted,
  { limit, maxBytes }: { limit: number; maxBytes: number },
): Promise<Settled> {
  const pace = new Pace();
  const hidden = new Set(accepted.hidden);
  const visible: Definition[] = [];
  const suspects: Definition[] = [];
  for (const tool of found.tools) ((await needsManager(tool, hidden, pace)) ? suspects : visible).push(tool);
  const { tools, changes } = (await holdChanges({ ...found, tools: suspects }, accepted, limit)).catalogue;
  return acceptAll({ ...found, tools: [...visible, ...tools], changes }, accepted, maxBytes);
}

function acceptAll(found: Catalogue, { own, common = [], hidden = [] }: Accepted, maxBytes: number): Settled {
  // Tools that this catalogue has lost are dropped, or a server that invents names would fill the list.
  const lost = byName(own ?? []);
  let size = 0;
  // It could also invent names for each person, so only the latest of the others' tools are remembered.
  const others = common
    .filter(({ name }) => !lost.has(name))
    .reverse()
    .filter(({ bytes }) => (size += Math.max(bytes.length, LEAST_COUNTED_BYTES)) <= maxBytes)
    .reverse();
  return { catalogue: found, own: found.tools, common: replacing(others, found.tools), hidden };
}

/**
 * Puts the accepted definitions in place of what the upstream now says, and lists the differences. An accepted one of
 * more than `limit` bytes is passed over, and counts again if the limit is raised.
 */
export async function holdChanges(
  found: Catalogue,
  { own = [], common = [], hidden = [] }: Accepted,
  limit: number,
): Promise<Settled> {
  const pace = new Pace();
  const [owns, commons] = [byName(own), byName(common)];
  const hiddenIds = new Set(hidden);
  const changes: DefinitionChange[] = [];
  const tools: Definition[] = [];
  for (const proposed of found.tools) {
    const { name } = proposed;
    const stored: Definition[] = [];
    for (const tool of [owns.get(name), commons.get(name)])
      if (tool && tool.bytes.length <= limit && !(await needsManager(tool, hiddenIds, pace)))
        stored.push(tool);
    const id = await digestOf(proposed, pace);
    let isAccepted = stored.some(({ bytes }) => bytes.equals(proposed.bytes));
    const known = isAccepted ? [] : await pace.map(stored, mended);
    for (const tool of known) isAccepted ||= (await digestOf(tool, pace)) === id;
    if (!isAccepted)
      changes.push({
        id,
        name,
        accepted: known[0] ?? null,
        proposed,
        reason: await hiddenTextIn(proposed, pace),
      });
    tools.push(...(isAccepted ? [proposed] : known.slice(0, 1)));
    await pace.step();
  }
  return { catalogue: { ...found, tools, changes }, own: replacing(own, tools), common, hidden };
}

export function acceptChanges(
  catalogue: Catalogue,
  { own = [], common = [], hidden = [] }: Accepted,
  ids: Set<string>,
): Settled {
  const chosen = catalogue.changes.filter(({ id }) => ids.has(id)).map(({ proposed }) => proposed);
  const changes = catalogue.changes.filter(({ id }) => !ids.has(id));
  const told = catalogue.changes.filter(({ id, reason }) => reason && ids.has(id)).map(({ id }) => id);
  return {
    catalogue: { ...catalogue, tools: replacing(catalogue.tools, chosen), changes },
    own: replacing(own, chosen),
    common: replacing(common, chosen),
    hidden: [...new Set([...hidden, ...told])].slice(-MAX_HIDDEN_IDS),
  };
}

async function needsManager(tool: Definition, hiddenIds: Set<string>, pace: Pace): Promise<boolean> {
  return (await hiddenTextIn(tool, pace)) !== undefined && !hiddenIds.has(await digestOf(tool, pace));
}

/** It may have been accepted before Toolgate mended what is wrong with it, and that is no change of the upstream's. */
function mended({ name, bytes }: Definition): Definition {
  return { name, bytes: Buffer.from(JSON.stringify(mendDefinition('tools', bytes.toString()).item)) };
}

function byName(tools: Definition[]): Map<string, Definition> {
  return new Map(tools.map((tool) => [tool.name, tool]));
}

function replacing(tools: Definition[], newer: Definition[]): Definition[] {
  return [...byName([...tools, ...newer]).values()];
}
