import {
  type Catalogue,
  type Definition,
  type DefinitionChange,
  type ListKind,
  listKinds,
  lists,
  type Withheld,
} from './catalogue.js';
import { type JsonObject, parseJson } from './json.js';
import { arrayPieces, objectPieces, type Pieces } from './large-json/join-json.js';
import { Pace } from './large-json/pace.js';
import { OPEN_OBJECT } from './large-json/slices.js';
import { itemsOf, membersOf, textOf } from './large-json/split-json.js';

/** Between a catalogue and the JSON in which it is stored and sent. No definition is parsed on either way. */

const MAX_SHOWN_NAME_BYTES = 2048;

export function tooLarge(kind: Withheld['kind'], name: string | null, size: number, limit: number): Withheld {
  const what = name === null ? 'The definition' : JSON.stringify(name);
  const reason = `${what} has ${size} bytes, and the limit is ${limit} (TOOLGATE_MAX_DEFINITION_BYTES).`;
  return { kind, name, reason };
}

/** Finds the name in a definition of any size. Null if it has none of at most `maxBytes`. */
export async function nameIn(
  kind: ListKind,
  definition: Buffer,
  pace: Pace,
  maxBytes = MAX_SHOWN_NAME_BYTES,
): Promise<string | null> {
  const wanted = `"${lists[kind].key}"`;
  for await (const [key, value] of membersOf(definition, pace))
    if (key.length === wanted.length && key.toString() === wanted)
      return value.length > maxBytes ? null : (textOf(value) ?? null);
  return null;
}

export async function readDefinitions(
  kind: ListKind,
  json: Buffer,
  pace = new Pace(),
): Promise<Definition[]> {
  const definitions: Definition[] = [];
  for await (const bytes of itemsOf(json, pace))
    definitions.push({ name: (await nameIn(kind, bytes, pace, Infinity)) ?? '', bytes });
  return definitions;
}

export async function readChanges(json: Buffer, pace = new Pace()): Promise<DefinitionChange[]> {
  const changes: DefinitionChange[] = [];
  for await (const change of itemsOf(json, pace)) {
    const members = new Map<string | undefined, Buffer>();
    for await (const [key, value] of membersOf(change, pace)) members.set(textOf(key), value);
    const name = textOf(members.get('name'))!;
    const accepted = members.get('accepted')!;
    changes.push({
      id: textOf(members.get('id'))!,
      name,
      accepted: accepted[0] === OPEN_OBJECT ? { name, bytes: accepted } : null,
      proposed: { name, bytes: members.get('proposed')! },
      reason: textOf(members.get('reason')),
    });
  }
  return changes;
}

async function readNotes(json: Buffer, pace: Pace): Promise<Withheld[]> {
  const notes: Withheld[] = [];
  for await (const item of itemsOf(json, pace)) notes.push(JSON.parse(item.toString()) as Withheld);
  return notes;
}

/**
 * The definitions share the memory of `json`. One of more than `limit` bytes is withheld here too, since it may have
 * been stored under a higher limit, or before there was one.
 */
export async function readCatalogue(json: Buffer, limit: number): Promise<Catalogue> {
  const pace = new Pace();
  const catalogue: JsonObject = { serverInfo: {}, capabilities: {} };
  let withheld: Withheld[] = [];
  const oversized: Withheld[] = [];
  const fits = (kind: Withheld['kind'], { name, bytes }: Definition): boolean => {
    if (bytes.length <= limit) return true;
    oversized.push(tooLarge(kind, name.slice(0, MAX_SHOWN_NAME_BYTES) || null, bytes.length, limit));
    return false;
  };

  for await (const [key, bytes] of membersOf(json, pace)) {
    const name = textOf(key)!;
    const kind = listKinds.find((each) => each === name);
    if (kind) catalogue[kind] = (await readDefinitions(kind, bytes, pace)).filter((each) => fits(kind, each));
    else if (name === 'changes')
      catalogue.changes = (await readChanges(bytes, pace))
        .filter(({ proposed }) => fits('tools', proposed))
        .map((change) =>
          (change.accepted?.bytes.length ?? 0) > limit ? { ...change, accepted: null } : change,
        );
    else if (name === 'withheld') withheld = await readNotes(bytes, pace);
    else if (name === 'adjusted') catalogue.adjusted = await readNotes(bytes, pace);
    else if (fits('handshake', { name, bytes })) catalogue[name] = parseJson(bytes.toString());
  }
  return { ...catalogue, withheld: [...withheld, ...oversized] } as Catalogue;
}

export function definitionPieces(definitions: Definition[]): Pieces {
  return arrayPieces(definitions, ({ bytes }) => [bytes]);
}

export function withheldPieces(withheld: Withheld[]): Pieces {
  return arrayPieces(withheld, (item) => [JSON.stringify(item)]);
}

export function changePieces(changes: DefinitionChange[]): Pieces {
  return arrayPieces(changes, ({ id, name, reason, accepted, proposed }) =>
    objectPieces({ id, name, reason }, { accepted: [accepted?.bytes ?? 'null'], proposed: [proposed.bytes] }),
  );
}

export function cataloguePieces(catalogue: Catalogue): Pieces {
  const { dialect, serverInfo, capabilities, instructions, withheld, adjusted, changes } = catalogue;
  return objectPieces(
    { dialect, serverInfo, capabilities, instructions },
    {
      ...Object.fromEntries(listKinds.map((kind) => [kind, definitionPieces(catalogue[kind])])),
      withheld: withheldPieces(withheld),
      ...(adjusted && { adjusted: withheldPieces(adjusted) }),
      changes: changePieces(changes),
    },
  );
}

/** A copy with memory of its own, so that keeping it does not keep the whole catalogue that it came in. */
export function detached(bytes: Buffer): Buffer {
  const copy = Buffer.allocUnsafeSlow(bytes.length);
  bytes.copy(copy);
  return copy;
}
