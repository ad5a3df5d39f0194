import type { Pace } from '#contracts/large-json/pace';
import { DecodedView, type Text } from './decoded-view.js';
import type { Detector, Hit } from './detector.js';
import { backslashes, type Encoding, percents, typography } from './encodings.js';
import { addHit, findInWindows, wholeEnd, wholeStart } from './windows.js';

/** Each is decoded from the one before: JSON in JSON, a URL in that, and JSON in the URL. */
const LAYERS = [backslashes, backslashes, backslashes, backslashes, percents, percents, backslashes];
const MAY_BE_ENCODED = /[\\%\u00a0-\uffff]/;
const SHORT = 65_536;

/**
 * Finds what the detectors find in a text and in its decoded views. Hits are sorted by their start, and those of one
 * detector do not overlap. None splits an escape or a character, so JSON within the text stays valid without it.
 */
export async function scanText(text: string, detectors: Detector[], pace: Pace): Promise<Hit[]> {
  const isPlain = text.length <= SHORT && !MAY_BE_ENCODED.test(text);
  const layers = isPlain ? [] : await decodeLayers(text, pace);
  const innermost = layers.at(-1) ?? text;
  const plain = isPlain ? undefined : await DecodedView.of(innermost, typography, pace);

  let all: Hit[] = [];
  for (const detector of new Set(detectors)) {
    // Hits are carried to the innermost layer, where each escape is one character, and back from there.
    let hits = await findInWindows(text, detector, pace);
    for (const layer of layers) {
      const found = await findInWindows(layer, detector, pace);
      await carryInto(layer, hits, found, pace);
      hits = await merge(hits, found, addHit, pace);
    }
    if (plain) {
      const found = await findInWindows(plain, detector, pace);
      await carryOutOf(plain, found, pace);
      hits = await merge(hits, found, addHit, pace);
    }
    if (hits.length === 0) continue;
    await pace.each(hits, (hit) => {
      hit.start = wholeStart(innermost, hit.start);
      hit.end = wholeEnd(innermost, hit.end);
    });
    for (const layer of layers.toReversed()) await carryOutOf(layer, hits, pace);
    all = await merge(all, await merge(hits, [], addHit, pace), (merged, hit) => merged.push(hit), pace);
  }
  return all;
}

async function decodeLayers(text: Text, pace: Pace): Promise<DecodedView[]> {
  const layers: DecodedView[] = [];
  const absent = new Set<Encoding>();
  for (const encoding of LAYERS) {
    if (absent.has(encoding)) continue;
    const layer = await DecodedView.of(layers.at(-1) ?? text, encoding, pace);
    if (layer) {
      layers.push(layer);
      absent.clear();
    } else absent.add(encoding);
  }
  return layers;
}

/**
 * A hit that has a part of an escape takes all of it, unless the layer's own hit shows that it was never a part, as
 * with the `n` of `\nann@example.com`.
 */
async function carryInto(layer: DecodedView, hits: Hit[], own: Hit[], pace: Pace): Promise<void> {
  let next = 0;
  await pace.each(hits, (hit) => {
    const first = layer.indexOf(hit.start);
    const isStartSplit = layer.originOf(first).start < hit.start;
    const last = layer.indexOf(hit.end - 1);
    const isEndSplit = layer.originOf(last).end > hit.end;
    while (next < own.length && own[next]!.end <= first + 1) next++;
    hit.start = isStartSplit && first < last && own[next]?.start === first + 1 ? first + 1 : first;
    hit.end = isEndSplit && hit.start < last && own[next]?.end === last ? last : last + 1;
  });
}

function carryOutOf(view: DecodedView, hits: Hit[], pace: Pace): Promise<void> {
  return pace.each(hits, (hit) => {
    hit.start = view.originOf(hit.start).start;
    hit.end = view.originOf(hit.end - 1).end;
  });
}

/** Joins two sorted lists. Sorting a million hits at once would hold the event loop. */
async function merge(
  a: Hit[],
  b: Hit[],
  add: (merged: Hit[], hit: Hit) => unknown,
  pace: Pace,
): Promise<Hit[]> {
  const merged: Hit[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    add(merged, (a[i]?.start ?? Infinity) <= (b[j]?.start ?? Infinity) ? a[i++]! : b[j++]!);
    if ((i + j) % 1024 === 0) await pace.step();
  }
  return merged;
}
