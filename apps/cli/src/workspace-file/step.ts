import type { AdminApi } from '../api/admin-api.js';
import type { Path } from './source-file.js';
import { differences } from './workspace-model.js';

export type Writer = Pick<AdminApi, 'request'>;

/** One request to the admin API. */
export interface Step {
  text: string;
  /** What in the file asks for it. */
  origin: Path;
  run(api: Writer): Promise<unknown>;
  /** This is missing if the step takes away what cannot be read, such as a credential or an agent's keys. */
  undo?(api: Writer): Promise<unknown>;
  /** The signing secret that running it has given, which the API shows only once. */
  issued?(): { of: string; secret: string } | undefined;
}

/** Something that a file can hold. */
export interface Subject {
  noun: string;
  name: string;
  /** Its path in the admin API. */
  path: string;
  origin: Path;
}

export function subjectOf(noun: string, name: string): Subject {
  return { noun, name, path: `/${noun}s/${encodeURIComponent(name)}`, origin: [`${noun}s`, name] };
}

export function creation({ noun, name, path, origin }: Subject, body: object): Step {
  return {
    text: `create ${noun} ${name}`,
    origin,
    run: (api) => api.request('POST', `/${noun}s`, body),
    undo: (api) => api.request('DELETE', path),
  };
}

/** Gives the step that sets the fields that differ, or none if all are equal. */
export function patch<Value extends object>(
  { noun, name, path, origin }: Subject,
  before: Value,
  after: Value,
): Step[] {
  const changed = differences(before, after);
  const fields = Object.keys(changed) as (keyof Value & string)[];
  if (fields.length === 0) return [];
  return [
    {
      text: `set ${noun} ${name}: ${fields.map((field) => `${field} to ${JSON.stringify(after[field])}`).join(', ')}`,
      origin,
      run: (api) => api.request('PATCH', path, changed),
      undo: (api) =>
        api.request('PATCH', path, Object.fromEntries(fields.map((field) => [field, before[field]]))),
    },
  ];
}

export function deletion({ noun, name, path, origin }: Subject): Step {
  return { text: `delete ${noun} ${name}`, origin, run: (api) => api.request('DELETE', path) };
}
