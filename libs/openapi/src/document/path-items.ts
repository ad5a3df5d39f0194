import { isObject, type JsonObject } from '#contracts/json';
import { MAX_ENDPOINTS } from '#contracts/provider';
import { badDocument, BadOperation, skip, type Skipped } from './faults.js';
import { pathItemsOf } from './operations.js';
import type { References } from './references.js';

const MAX_PATHS = 5 * MAX_ENDPOINTS;
const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options', 'trace'];

/** The document's `paths`, with each path item and operation in place of its `$ref`. */
export async function followedPaths(
  document: JsonObject,
  references: References,
  skipped: Skipped,
): Promise<JsonObject> {
  const given = pathItemsOf(document);
  if (given.length > MAX_PATHS) throw badDocument(`it has more than ${MAX_PATHS} paths`);
  const items = await references.readEach(given, ([, item]) => references.follow(item));
  const paths: [string, JsonObject][] = [];
  for (const [at, [path]] of given.entries()) {
    const item = items[at]!;
    if (item instanceof BadOperation) {
      skipped.push(skip(path, item.message));
      continue;
    }
    // OpenAPI allows no `$ref` in place of an operation, but documents that are split into files have them.
    const methods = METHODS.filter((method) => item[method] !== undefined);
    const followed = await references.readEach(methods, (method) => {
      if (method === 'trace') throw new BadOperation('Toolgate does not send TRACE');
      if (!isObject(item[method])) throw new BadOperation('it is not an object');
      return references.follow(item[method]);
    });
    const whole = { ...item };
    for (const [index, method] of methods.entries()) {
      const operation = followed[index];
      if (operation instanceof BadOperation)
        skipped.push(skip(`${method.toUpperCase()} ${path}`, operation.message));
      whole[method] = operation instanceof BadOperation ? undefined : operation;
    }
    paths.push([path, whole]);
  }
  return Object.fromEntries(paths);
}
