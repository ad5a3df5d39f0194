import { type Detector, matchesOf, spanAt } from '../detector.js';

const INVISIBLE_RUN = /\p{Default_Ignorable_Code_Point}+/gu;
const BLACK_FLAG = '\u{1f3f4}';
/** Only these flags are drawn. Were any region's allowed, a row of flags could spell a sentence. */
const FLAG_TAGS = ['gbeng', 'gbsct', 'gbwls'].map((region) =>
  String.fromCodePoint(...[...`${region}\x7f`].map((letter) => 0xe0000 + letter.charCodeAt(0))),
);
const TAG_OR_OVERRIDE = /[\u{e0000}-\u{e00ff}\u{e01f0}-\u{e0fff}\u202d\u202e]/u;
const DIRECTION_MARKS = /[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]/g;
const OPENS_RIGHT_TO_LEFT = /[\u202b\u2067]/;
const RIGHT_TO_LEFT =
  /[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
/** All but the two that choose between text and emoji. Each can stand for a byte. */
const GLYPH_SELECTOR = /[\ufe00-\ufe0d]|[\u{e0100}-\u{e01ef}]/u;
const SELECTED_GLYPH =
  /(?:\p{Ideographic}[\u{e0100}-\u{e011f}]|(?![\0-\u024f])[\p{L}\p{S}\p{P}][\ufe00-\ufe06])$/u;
const EMOJI_SELECTOR = /\ufe0e|\ufe0f/;
const NEARBY = 64;
const LONGEST_INNOCENT_RUN = 8;

export const hiddenText: Detector = {
  name: 'hidden_text',
  // It starts in the context, so that it never takes the rest of a flag for a run of its own.
  *find(text) {
    for (const { index, 0: whole } of matchesOf(INVISIBLE_RUN, text, 0)) {
      const flag = text.endsWith(BLACK_FLAG, index) && FLAG_TAGS.find((tags) => whole.startsWith(tags));
      const start = index + (flag ? flag.length : 0);
      const run = whole.slice(start - index);
      yield run && hides(run, text, start) ? spanAt(start, run) : undefined;
    }
  },
};

/** Emoji, joined scripts and right-to-left prose need one or two invisible characters at a time, and a few marks. */
function hides(run: string, text: string, start: number): boolean {
  if (run.length > LONGEST_INNOCENT_RUN || TAG_OR_OVERRIDE.test(run)) return true;
  const end = start + run.length;
  const before = text.slice(Math.max(0, start - 2), start);
  const unmarked = [...run.replace(DIRECTION_MARKS, '')];
  if (unmarked.length > 2) return true;
  if (GLYPH_SELECTOR.test(run))
    return !SELECTED_GLYPH.test(before + unmarked[0]) || GLYPH_SELECTOR.test(unmarked[1] ?? '');
  // Without such letters, turning the direction round can only make text look other than it reads.
  if (OPENS_RIGHT_TO_LEFT.test(run) || run.length > 4)
    return !RIGHT_TO_LEFT.test(text.slice(Math.max(0, start - NEARBY), end + NEARBY));
  const isAmongAscii = /^[\0-\x7f]*$/.test(before.slice(-1) + text.charAt(end));
  return unmarked.length === 2 && isAmongAscii && !EMOJI_SELECTOR.test(run);
}
