import type { SavedInspection, WrittenDetector } from '#admin/inspection.schema';
import { URL_MASK } from '#contracts/credentials';
import { route } from '../api/admin-api.js';
import { isService, titleOfInspection } from '../api/inspection-title.js';
import type { Secrets } from './connection-credentials.js';
import { serviceUrlOf, settingsOfInspection, shownServiceUrlOf } from './inspection-pairing.js';
import { deletion, patch, type Step, type Subject } from './step.js';
import type { Inspection, Workspace } from './workspace-model.js';

/** An inspection only restricts, and a change of one can go either way. */
export function inspectionSteps(
  live: Workspace,
  wanted: Workspace,
  secrets: Secrets,
): Record<'tightening' | 'twoWay' | 'removal', Step[]> {
  const steps = { tightening: [] as Step[], twoWay: [] as Step[], removal: [] as Step[] };
  for (const inspection of wanted.inspections) {
    const old = live.inspections.find(({ id }) => id === inspection.id);
    const url = secrets.get(secretNameOf(inspection));
    const detect = inspection.detect.map((each) => (url && isService(each) ? { ...each, url } : each));
    if (old) steps.twoWay.push(...changeOf(old, inspection, detect));
    else steps.tightening.push(creationOf(inspection, detect));
  }
  // That of a connection which is pruned goes with it, whoever may remove it by itself.
  for (const old of live.inspections)
    if (
      !wanted.inspections.some(({ id }) => id === old.id) &&
      live.connections.has(old.connection) === wanted.connections.has(old.connection)
    )
      steps.removal.push(deletion(subjectOfInspection(old)));
  return steps;
}

/** The URLs that the file has only masked, and that the workspace does not have. */
export function serviceUrlsNeeded(
  live: Workspace,
  wanted: Workspace,
): { name: string; url: string; index: number }[] {
  return wanted.inspections.flatMap((inspection) => {
    const url = serviceUrlOf(inspection);
    const old = live.inspections.find(({ id }) => id === inspection.id);
    return url?.includes(URL_MASK) && hasNewUrl(inspection, old)
      ? { name: secretNameOf(inspection), url, index: inspection.index! }
      : [];
  });
}

const secretNameOf = ({ index = -1 }: Inspection): string => `inspections.${index + 1}.url`;

function hasNewUrl(inspection: Inspection, old?: Inspection): boolean {
  if (!old) return true;
  return (
    shownServiceUrlOf(old) !== shownServiceUrlOf(inspection) || Boolean(old.hasEnded && !inspection.hasEnded)
  );
}

function subjectOfInspection(inspection: Inspection): Subject {
  const { id = '', index } = inspection;
  const origin = index === undefined ? ['inspections'] : ['inspections', index];
  return { noun: 'inspection', name: titleOfInspection(inspection), path: `/inspections/${id}`, origin };
}

function creationOf(inspection: Inspection, detect: WrittenDetector[]): Step {
  const { id, index, ...body } = inspection;
  const { name, origin } = subjectOfInspection(inspection);
  let made: SavedInspection | undefined;
  return {
    text: `create inspection ${name}`,
    origin,
    run: async (api) => (made = await api.request('POST', '/inspections', { ...body, detect })),
    undo: (api) => api.request('DELETE', route('inspections', made!.id)).then(() => (made = undefined)),
    issued: () => signingSecretOf(made),
  };
}

function changeOf(old: Inspection, inspection: Inspection, detect: WrittenDetector[]): Step[] {
  const subject = subjectOfInspection(inspection);
  const settings = settingsOfInspection(inspection);
  if (!hasNewUrl(inspection, old)) return patch(subject, settingsOfInspection(old), settings);
  let saved: SavedInspection | undefined;
  // It cannot be undone, since the earlier URL and its signing secret cannot be read.
  return [
    {
      text: `change inspection ${subject.name}`,
      origin: subject.origin,
      run: async (api) => (saved = await api.request('PATCH', subject.path, { ...settings, detect })),
      issued: () => signingSecretOf(saved),
    },
  ];
}

function signingSecretOf(saved?: SavedInspection): { of: string; secret: string } | undefined {
  return saved?.secret ? { of: `inspection ${titleOfInspection(saved)}`, secret: saved.secret } : undefined;
}
