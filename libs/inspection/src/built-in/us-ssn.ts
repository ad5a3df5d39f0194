import { type Detector, matchesOf, spanAt } from '../detector.js';

/** The excluded areas, group and serial are never issued. */
const NUMBER =
  /(?<![A-Za-z\d]|\d[.-])(?!000|666|9)\d{3}([ -]?)(?!00)\d\d\1(?!0000)\d{4}(?![A-Za-z\d]|[.-]\d)/g;
const LABEL = /(?:ssn|social[ _-]?security)[^\d]{0,24}$/i;

export const usSsn: Detector = {
  name: 'us_ssn',
  *find(text, from) {
    for (const { index, 0: number, 1: separator } of matchesOf(NUMBER, text, from)) {
      // There is no checksum, so nine bare digits count only where the text says what they are.
      const isFound = separator !== '' || LABEL.test(text.slice(Math.max(0, index - 48), index));
      yield isFound ? spanAt(index, number) : undefined;
    }
  },
};
