import type { InspectionPatch } from '#admin/inspection.schema';
import { sortedJson } from '#contracts/json';
import { isService } from '../api/inspection-title.js';
import { shownUrl } from './connection-credentials.js';
import { paired, sameKey } from './pairing.js';
import { type Inspection, isSame } from './workspace-model.js';

/** What can be changed of an inspection, with the URL of its outside service masked as the API shows it. */
export function settingsOfInspection({
  name,
  on,
  detect,
  action,
  binary,
}: Inspection): Required<InspectionPatch> {
  const shown = detect.map((each) => (isService(each) ? { ...each, url: shownUrl(each)! } : each));
  return { name: name ?? null, on, detect: shown, action, binary };
}

export const serviceUrlOf = ({ detect }: Inspection): string | undefined => detect.find(isService)?.url;

export const shownServiceUrlOf = (inspection: Inspection): string | undefined =>
  shownUrl({ url: serviceUrlOf(inspection) });

const keyOf = ({ connection, target }: Inspection, ...more: unknown[]): string =>
  sortedJson([connection, target, ...more]);

/** Equal for two inspections that say the same, as far as the API shows. */
export const contentOfInspection = (inspection: Inspection): string =>
  keyOf(inspection, settingsOfInspection(inspection));

const sharesDetector = (old: Inspection, entry: Inspection): boolean =>
  old.detect.some((one) => entry.detect.some((other) => isSame(one, other)));

/**
 * Gives each inspection of a file the id of the one that it changes. One that looks for other things is not taken for
 * it unless their names say so: without --prune, a file must not replace a safeguard that it does not know of.
 */
export function continuingInspections(live: Inspection[], written: Inspection[]): Inspection[] {
  return paired(live, written, [
    sameKey(contentOfInspection),
    sameKey((each) => each.name && keyOf(each, each.name)),
    sameKey((each) => keyOf(each, each.on, settingsOfInspection(each).detect)),
    sameKey((each) => serviceUrlOf(each) && keyOf(each, each.on, shownServiceUrlOf(each))),
    (old, entry) =>
      !old.name &&
      keyOf(old, old.on, old.action) === keyOf(entry, entry.on, entry.action) &&
      sharesDetector(old, entry),
  ]);
}
