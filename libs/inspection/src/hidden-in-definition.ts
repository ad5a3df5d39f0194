import type { Pace } from '#contracts/large-json/pace';
import { hiddenText } from './built-in/hidden-text.js';
import { findInWindows } from './windows.js';

const SHOWN_BEFORE = 40;
const SHOWN_LETTERS = 160;
const PRINTABLE_TAG = /[\u{e0020}-\u{e007e}]/gu;

/**
 * Tells a person where a definition has hidden text, if it has any. `JSON.stringify` must have written `json`, since
 * it escapes no such character. An escape that is left, as in a schema's pattern, is as visible to people as to models.
 */
export async function describeHiddenText(json: string, pace: Pace): Promise<string | undefined> {
  const [hit] = await findInWindows(json, hiddenText, pace);
  if (!hit) return undefined;
  const before = json.slice(Math.max(0, hit.start - SHOWN_BEFORE), hit.start).toWellFormed();
  const hidden = json.slice(hit.start, Math.min(hit.end, hit.start + 2 * SHOWN_LETTERS));
  const spelled = hidden
    .match(PRINTABLE_TAG)
    ?.map((tag) => String.fromCharCode(tag.codePointAt(0)! - 0xe0000));
  const where = `hidden text after “${before.replace(/^.*":"(?=.)/s, '')}”`;
  return spelled ? `${where}, which spells “${spelled.join('')}”` : where;
}
