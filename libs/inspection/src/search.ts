import type { HookDetector } from '#contracts/inspections';
import type { Pace } from '#contracts/large-json/pace';
import { letOthersRun } from '#contracts/large-json/slices';
import type { Inspection } from '#contracts/state';
import type { Detector, Span } from './detector.js';
import { loadDetector } from './detectors.js';
import { scanText } from './scan-text.js';

/** One detector of one inspection. */
export interface Check {
  inspection: Inspection;
  detector: string;
}

export interface Match extends Span {
  /** What has found it. */
  detector: object;
}

/** Looks for some checks' findings in text. */
export interface Search {
  inspections: Inspection[];
  /** The detectors whose markers may be in the text already. */
  markers: ReadonlySet<string>;
  /** Short passages are joined until they have about this many characters. */
  batchLength: number;
  /** In the order of their starts. */
  find(text: string, pace: Pace): Promise<Match[]>;
  checksOf(match: Match): Check[];
}

const loaded = new WeakMap<Inspection, Promise<Detector[]>>();

/** With the detectors that run in this process. One that several inspections share runs once. */
export async function localSearch(covering: Inspection[]): Promise<Search> {
  const inspections = covering.filter(({ detect }) => !detect.every(isHook));
  const checks = new Map<object, Check[]>();
  const detectors: Detector[] = [];
  for (const inspection of inspections)
    for (const detector of await detectorsOf(inspection)) {
      if (!checks.has(detector)) detectors.push(detector);
      checks.set(detector, [...(checks.get(detector) ?? []), { inspection, detector: detector.name }]);
    }
  return {
    inspections,
    markers: detectorNames(covering),
    batchLength: 32 * 1024,
    find: (text, pace) => scanText(text, detectors, pace),
    checksOf: ({ detector }) => checks.get(detector)!,
  };
}

export function isHook(spec: Inspection['detect'][number]): spec is HookDetector {
  return typeof spec !== 'string' && 'secretId' in spec;
}

export function detectorNames(inspections: Inspection[]): Set<string> {
  return new Set(
    inspections.flatMap(({ detect }) => detect.map((spec) => (typeof spec === 'string' ? spec : spec.name))),
  );
}

function detectorsOf(inspection: Inspection): Promise<Detector[]> {
  if (!loaded.has(inspection)) loaded.set(inspection, load(inspection));
  return loaded.get(inspection)!;
}

/** Others are served between two patterns, also of two inspections, since each takes up to some milliseconds to compile. */
async function load({ detect }: Inspection): Promise<Detector[]> {
  const detectors: Detector[] = [];
  for (const spec of detect) {
    if (isHook(spec)) continue;
    detectors.push(await loadDetector(spec));
    if (typeof spec !== 'string') await letOthersRun();
  }
  return detectors;
}
