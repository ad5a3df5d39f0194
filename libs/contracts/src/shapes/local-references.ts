import { isObject, type JsonObject, objectOf } from '../json.js';

const SECTIONS = ['$defs', 'definitions'];

/** What a `$ref` within this schema points at. */
export function referredTo(root: JsonObject, reference: unknown): unknown {
  if (typeof reference !== 'string' || !reference.startsWith('#/')) return undefined;
  try {
    const steps = decodeURIComponent(reference.slice(2)).split('/');
    return steps
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce<unknown>(
        (at, step) => (Object.hasOwn(Object(at) as object, step) ? (at as JsonObject)[step] : undefined),
        root,
      );
  } catch {
    return undefined;
  }
}

/**
 * `changed` shares its untouched parts with `original`. A reference to any other part gets a definition of its own, since
 * clients refuse a schema with one that leads nowhere. Definitions that are no longer used go.
 */
export function withMendedReferences(changed: JsonObject, original: JsonObject): JsonObject {
  const moved = new Map<string, string>();
  const added: JsonObject = {};
  const mend = (value: unknown, isMoved: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => mend(item, isMoved));
    if (!isObject(value)) return value;
    // A header can mirror only a plain property.
    const members = Object.entries(value).filter(([key]) => !isMoved || key !== 'x-mcp-header');
    return Object.fromEntries(
      members.map(([key, member]) => [
        key,
        key === '$ref' && typeof member === 'string' ? placeOf(member) : mend(member, isMoved),
      ]),
    );
  };
  const placeOf = (reference: string): string => {
    const target = referredTo(original, reference);
    if (target === undefined || target === referredTo(changed, reference)) return reference;
    if (!moved.has(reference)) {
      const name = `moved${moved.size + 1}`;
      moved.set(reference, `#/$defs/${name}`);
      added[name] = mend(target, true);
    }
    return moved.get(reference)!;
  };
  const mended = mend(changed, false) as JsonObject;
  if (moved.size > 0) mended.$defs = { ...objectOf(mended.$defs), ...added };

  const [before, after] = [JSON.stringify(original), JSON.stringify(mended)];
  for (const section of SECTIONS) {
    const definitions = objectOf(mended[section]);
    for (const name of Object.keys(definitions)) {
      const isUsedIn = (text: string): boolean =>
        [`"`, '/'].some((end) => text.includes(`"#/${section}/${name}${end}`));
      if (isUsedIn(before) && !isUsedIn(after)) delete definitions[name];
    }
  }
  return mended;
}
