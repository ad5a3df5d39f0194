import { parsePhoneNumberFromString } from 'libphonenumber-js/min';
import { type Detector, matchesOf, spanAt } from '../detector.js';

/** The library's own search is slow on text with many digits, so it only judges what has one of these forms. */
const INTERNATIONAL = /\+[1-9](?:(?:[ ./-]| ?\(|\)[ .-]?| - )?\d){6,16}/;
const NORTH_AMERICAN = /(?<!\d[.-])(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}(?![.-]\d)/;
const CANDIDATE = new RegExp(
  `(?<![A-Za-z\\d])(?:${INTERNATIONAL.source}|${NORTH_AMERICAN.source})(?![A-Za-z\\d])`,
  'g',
);
const LAST_GROUP = /\D+\d+$/;
const FRACTION = /^\+\d+\.\d+$/;
/** The registries of domains write `+1.4155552671`, so a fraction can be a number too. */
const REGISTRY_FORM = /^\+\d{1,3}\.\d{9,10}$/;
const MOST_TRIES = 4;

export const phone: Detector = {
  name: 'phone',
  *find(text, from) {
    for (const { index, 0: candidate } of matchesOf(CANDIDATE, text, from)) {
      const number = numberIn(candidate);
      yield number ? spanAt(index, number) : undefined;
    }
  },
};

/** The last groups of digits may be something else, such as a year. */
function numberIn(candidate: string): string | undefined {
  if (FRACTION.test(candidate) && !REGISTRY_FORM.test(candidate)) return undefined;
  let possible: string | undefined;
  let number = candidate;
  for (let tries = 0; tries < MOST_TRIES && number.length >= 8; tries++) {
    const parsed = parsePhoneNumberFromString(number, { defaultCountry: 'US', extract: false });
    if (parsed?.isValid()) return number;
    // A country's code, groups and the right length are enough, since new ranges are given out all the time.
    if (/^\+\d+[ (-]/.test(number) && parsed?.isPossible()) possible ??= number;
    number = number.replace(LAST_GROUP, '');
  }
  return possible;
}
