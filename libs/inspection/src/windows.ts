import type { Pace } from '#contracts/large-json/pace';
import { DecodedView, type Text } from './decoded-view.js';
import type { Detector, Hit } from './detector.js';

const DEFAULT_REACH = 512;
const DEFAULT_STRIDE = 8192;
/** What a detector may look back at. */
const CONTEXT = 96;

/**
 * One detector's hits in a text of any length, in order and apart. A window answers only for hits that start at least
 * the detector's reach before its end, and the next goes on from there.
 */
export async function findInWindows(text: Text, detector: Detector, pace: Pace): Promise<Hit[]> {
  const reach = detector.reach ?? DEFAULT_REACH;
  const stride = detector.reach ?? DEFAULT_STRIDE;
  const hits: Hit[] = [];
  for (let from = 0; from < text.length;) {
    const offset = wholeStart(text, Math.max(0, from - CONTEXT));
    const edge = wholeEnd(text, from + stride + reach);
    const until = edge === text.length ? edge : wholeEnd(text, from + stride);
    // Where a view is the same as its source, the source's hits stand.
    const isKnown = text instanceof DecodedView && !text.differsIn(offset, edge);
    for (const span of isKnown ? [] : detector.find(text.slice(offset, edge), from - offset)) {
      await pace.step();
      if (!span || offset + span.end <= from) continue;
      const hit = { start: offset + span.start, end: offset + span.end, detector };
      if (hit.start >= until) break;
      if (hit.end === edge) await followPastEdge(text, hit, pace);
      addHit(hits, hit);
    }
    from = Math.max(until, hits.at(-1)?.end ?? 0);
    await pace.step();
  }
  return hits;
}

/** Adds a hit to those of the same detector before it. Hits that overlap become one. */
export function addHit(hits: Hit[], hit: Hit): void {
  const last = hits.at(-1);
  if (last && hit.start < last.end) last.end = Math.max(last.end, hit.end);
  else hits.push(hit);
}

/** A hit that fills its window is a repetition, so the detector is shown its beginning and then what follows. */
async function followPastEdge(text: Text, hit: Hit, pace: Pace): Promise<void> {
  const reach = hit.detector.reach ?? DEFAULT_REACH;
  const head = text.slice(hit.start, wholeStart(text, hit.start + reach));
  for (let edge = hit.end; hit.end === edge && edge < text.length; await pace.step()) {
    edge = wholeEnd(text, edge + reach);
    const [span] = hit.detector.find(head + text.slice(hit.end, edge), 0);
    if (span && span.start < head.length) hit.end += Math.max(0, span.end - head.length);
  }
}

export function wholeStart(text: Text, index: number): number {
  return splitsPair(text, index) ? index - 1 : index;
}

export function wholeEnd(text: Text, index: number): number {
  return splitsPair(text, index) ? index + 1 : Math.min(index, text.length);
}

function splitsPair(text: Text, index: number): boolean {
  return index > 0 && index < text.length && text.slice(index - 1, index + 1).codePointAt(0)! > 0xffff;
}
