import type { InspectionView, WrittenDetector, WrittenService } from '#admin/inspection.schema';
import type { Finding } from '#contracts/inspections';

export const isService = (detector: WrittenDetector): detector is WrittenService =>
  typeof detector === 'object' && 'url' in detector;

/** An outside service is named with its host alone, since the rest of its URL may be a credential. */
export function nameOfDetector(detector: WrittenDetector): string {
  if (typeof detector === 'string') return detector;
  return isService(detector) ? `${detector.name} (${new URL(detector.url).host})` : detector.name;
}

/** As in "github *: redact secrets, card in results". */
export function titleOfInspection({
  connection,
  target,
  action,
  detect,
  on,
}: Pick<InspectionView, 'connection' | 'target' | 'action' | 'detect' | 'on'>): string {
  return `${connection} ${target}: ${action} ${detect.map(nameOfDetector).join(', ')} in ${on}`;
}

export function lineOfFinding({ detector, place, count, action }: Finding): string {
  return `Found: ${detector} at ${place}${count > 1 ? `, ${count} times` : ''} (${action})`;
}
