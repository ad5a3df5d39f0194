import { digestJson } from '#contracts/json';
import type { ProviderDefinition } from '#contracts/provider';
import { withQuery } from '../api/admin-api.js';
import { requestImport } from '../api/provider-import.js';
import { creation, deletion, type Step, subjectOf } from './step.js';
import { isSame, type Workspace } from './workspace-model.js';

export function providerSteps(live: Workspace, wanted: Workspace, force: boolean): Step[] {
  return [...wanted.providers].flatMap(([id, after]): Step[] => {
    const subject = subjectOf('provider', id);
    const { origin } = subject;
    const before = live.providers.get(id);
    const put =
      (definition: object, isForced: boolean): Step['run'] =>
      (api) =>
        api.request(
          'PUT',
          withQuery(subject.path, { force: isForced || undefined, operations: false }),
          definition,
        );
    const pending = wanted.imports?.get(id);
    if (pending) {
      // A change that is held stays so, since only another import could take it back.
      const undo = !before ? deletion(subject).run : isSame(before, after) ? undefined : put(before, true);
      return [
        { text: `import provider ${id}`, origin, run: (api) => requestImport(api, pending.request), undo },
      ];
    }
    if (!before) return [creation(subject, after)];
    if (isSame(before, after)) return [];
    return [{ text: `replace provider ${id}`, origin, run: put(after, force), undo: put(before, true) }];
  });
}

/** For a list of changes: each scope and endpoint is a field of its own, and an operation is shown by its digest. */
export function fieldsOfProvider({
  scopes,
  endpoints,
  ...fields
}: ProviderDefinition): Record<string, unknown> {
  return Object.fromEntries<unknown>([
    ...Object.entries(fields),
    ...Object.entries(scopes).map(([name, scope]) => [`scope ${name}`, scope] as const),
    ...Object.entries(endpoints).map(
      ([key, { operation, ...endpoint }]) =>
        [key, { ...endpoint, operation: operation && digestJson(operation).slice(0, 8) }] as const,
    ),
  ]);
}
