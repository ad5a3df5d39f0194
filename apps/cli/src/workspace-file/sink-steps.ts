import type { NewSink, SinkPatch, SinkView } from '#admin/sink.schema';
import { URL_MASK } from '#contracts/credentials';
import { route } from '../api/admin-api.js';
import { type Secrets, shownUrl } from './connection-credentials.js';
import type { WorkspaceFile } from './file.schema.js';
import type { Fault } from './source-file.js';
import { deletion, type Step, subjectOf } from './step.js';
import { isSame, type Sink, type Workspace } from './workspace-model.js';

/** What can be changed of a sink. `from` counts only when one is made. */
export function destinationOfSink(sink: Sink): Record<string, unknown> {
  return { url: shownUrl(sink), headerNames: sink.headerNames };
}

export function faultsOfSinks(file: WorkspaceFile, live: Workspace): Fault[] {
  if (!live.sinks)
    return file.sinks?.size ? [{ path: ['sinks'], message: "only an admin's key can apply sinks" }] : [];
  return [...(file.sinks ?? [])]
    .filter(([name, { type }]) => type !== (live.sinks!.get(name)?.type ?? type))
    .map(([name]) => ({
      path: ['sinks', name, 'type'],
      message: 'cannot be changed; give the sink another name',
    }));
}

/** Names the secrets to ask for, as in "sinks/splunk.header.authorization". No label has a slash. */
export function secretsOfSink(name: string, after: Sink, before?: Sink): string[] {
  const needsUrl = after.url.includes(URL_MASK) && hasNewUrl(after, before);
  const headers = hasNewHeaders(after, before) ? after.headerNames : [];
  return [...(needsUrl ? ['url'] : []), ...headers.map((header) => `header.${header}`)].map(
    (field) => `sinks/${name}.${field}`,
  );
}

export function sinkSteps(live: Workspace, wanted: Workspace, secrets: Secrets): Step[] {
  const steps: Step[] = [];
  for (const [name, after] of wanted.sinks ?? []) {
    const before = live.sinks?.get(name);
    const secret = (field: string): string => secrets.get(`sinks/${name}.${field}`)!;
    const patch: SinkPatch = {
      ...(hasNewUrl(after, before) && { url: after.url.includes(URL_MASK) ? secret('url') : after.url }),
      ...(hasNewHeaders(after, before) && {
        headers: Object.fromEntries(after.headerNames.map((header) => [header, secret(`header.${header}`)])),
      }),
    };
    if (!before)
      steps.push(creationOf({ name, type: after.type, from: after.from, url: after.url, ...patch }));
    else if (patch.url || patch.headers)
      steps.push({
        text: `set sink ${name}: ${Object.keys(patch).join(', ')}`,
        origin: ['sinks', name],
        run: (api) => api.request('PATCH', pathOf(before), patch),
      });
  }
  for (const [name, sink] of live.sinks ?? [])
    if (!wanted.sinks?.has(name)) steps.push(deletion({ ...subjectOf('sink', name), path: pathOf(sink) }));
  return steps;
}

function creationOf(body: NewSink & { name: string }): Step {
  let made: SinkView;
  return {
    text: `create sink ${body.name}`,
    origin: ['sinks', body.name],
    run: async (api) => (made = await api.request('POST', '/audit/sinks', body)),
    undo: (api) => api.request('DELETE', pathOf(made)),
  };
}

const pathOf = ({ id }: Sink): string => route('audit', 'sinks', id!);

const hasNewUrl = (after: Sink, before?: Sink): boolean => !before || shownUrl(before) !== shownUrl(after);

/** Stored headers are kept all or none, and only for their origin. */
function hasNewHeaders(after: Sink, before?: Sink): boolean {
  const boundOf = ({ url, headerNames }: Sink): unknown => [new URL(url).origin, headerNames];
  return !before || !isSame(boundOf(before), boundOf(after));
}
