// A rule is `[verdict, ...patterns]`; the verdict may be just the name of a scope that the provider's file describes.
// The first rule with a matching pattern decides. What matches none stays unmapped.
import { VARIABLE } from '#contracts/endpoint';

const rule =
  (risk) =>
  (scope, description, ...patterns) => [{ scope, risk, description }, ...patterns];

export const read = rule('read');
export const write = rule('write');
export const destructive = rule('destructive');
/** Keeps operations out of the rules that follow it. */
export const unmapped = (...patterns) => [undefined, ...patterns];

/** A `classify` that tries the patterns on "METHOD name". */
export const byName = (rules) => (operation) => verdictOf(`${operation.method} ${operation.name}`, rules);

/** A `classify` that tries the patterns on "METHOD path", without `base` (the source of a regular expression). */
export function byPath(base, rules) {
  const start = new RegExp(`^${base}`);
  return ({ method, path }) =>
    start.test(path) ? verdictOf(requestOf(method, path.replace(start, '')), rules) : undefined;
}

/** "METHOD path", with `*` for each variable. */
export const requestOf = (method, path) => `${method} ${path.replace(VARIABLE, '*')}`;

function verdictOf(request, rules) {
  return rules.find(([, ...patterns]) => patterns.some((pattern) => regExpOf(pattern).test(request)))?.[0];
}

// A string such as `GET,POST /(files|folders)/*/copy` is a regular expression for the whole request, in which `*` is
// a variable and `/**` is any ending, or none.
function regExpOf(pattern) {
  if (pattern instanceof RegExp) return pattern;
  const [methods, path] = pattern.split(' ');
  const source = path.replace(/\/\*\*|\*/g, (wild) => (wild === '*' ? '\\*' : '(/.*)?'));
  return new RegExp(`^(${methods.replaceAll(',', '|')}) ${source}/?$`);
}

/**
 * For large APIs: the first of `areas` (`[pattern, { read, write, delete }]`) that matches gives three rules, of which
 * the method picks one. `reads` and `deletes` match the requests that do so although their method does not tell.
 */
export function scopeOf(request, { areas, reads, deletes }) {
  const area = areas.find(([pattern]) => pattern.test(request))?.[1];
  if (request.startsWith('DELETE ') || deletes?.test(request)) return area?.delete[0];
  return area?.[request.startsWith('GET ') || reads?.test(request) ? 'read' : 'write'][0];
}

/** An area that has one rule whatever is done in it, or, given nothing, stays unmapped. */
export const always = (only = unmapped()) => ({ read: only, write: only, delete: only });

/**
 * `content` areas have a scope each to read, write and delete; in `guarded` ones any change is destructive.
 * `nameOf(area, action)` spells the scopes in the vendor's style.
 */
export function areaKinds(nameOf) {
  const content = (area, noun) => ({
    read: read(nameOf(area, 'read'), `Read ${noun}`),
    write: write(nameOf(area, 'write'), `Create and change ${noun}`),
    delete: destructive(nameOf(area, 'delete'), `Delete ${noun}`),
  });
  const guarded = (area, noun) => ({
    ...always(destructive(nameOf(area, 'manage'), `Create, change and delete ${noun}`)),
    read: content(area, noun).read,
  });
  return { content, guarded };
}

/** A `typed` that leaves out the operations whose "METHOD path" matches a pattern. */
export const allBut =
  (...patterns) =>
  ({ method, path }) =>
    !patterns.some((pattern) => pattern.test(requestOf(method, path)));
