import type { ApiOperation } from './operations.js';

/** An account's own two tools. */
const RESERVED = ['request', 'search_endpoints'];
const MAX_LENGTH = 160;

/**
 * An id for each operation. Rules name ids, so one that was made up stays with its endpoint: `formerId` gives what
 * the last import called it.
 */
export function idsOf(
  operations: ApiOperation[],
  formerId: (of: ApiOperation) => string | undefined,
): string[] {
  const ids: (string | undefined)[] = operations.map(() => undefined);
  const taken = new Set(RESERVED);
  const assign = (idOf: (operation: ApiOperation, wanted: string) => string | undefined): void =>
    operations.forEach((operation, at) => {
      const id = ids[at] ? undefined : idOf(operation, tidied(operation.name ?? ''));
      if (id && !taken.has(id)) taken.add((ids[at] = id));
    });

  assign((operation, wanted) => {
    const former = formerId(operation);
    const fits =
      !wanted || former === wanted || former?.startsWith(`${wanted}_${operation.method.toLowerCase()}`);
    return fits && former && /^[\w-]+$/.test(former) ? former : undefined;
  });
  assign(({ name }, wanted) => (name === wanted ? wanted : undefined));
  assign((_operation, wanted) => wanted);
  assign((operation, wanted) => {
    const base = [wanted, madeUp(operation)]
      .filter(Boolean)
      .join('_')
      .slice(0, MAX_LENGTH + 30);
    let id = base;
    for (let count = 2; taken.has(id); count++) id = `${base}_${count}`;
    return id;
  });
  return ids as string[];
}

/** As a tool's name may have it. */
function tidied(name: string): string {
  const short = name.slice(0, MAX_LENGTH);
  if (/^[\w-]*$/.test(short)) return short;
  const words =
    short
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/[\w-]+/g) ?? [];
  return words.join('_').slice(0, MAX_LENGTH);
}

/** `GET /api/v1/pets/{id}` gives `get_pets_by_id`. */
function madeUp({ method, path }: ApiOperation): string {
  const telling = path.replace(/^(\/(api|rest|v\d[\d.]*)(?=\/.))+/i, '').replace(/\{\+?/g, ' by ');
  return [method.toLowerCase(), ...(telling.match(/[A-Za-z\d]+/g) ?? [])].join('_');
}
