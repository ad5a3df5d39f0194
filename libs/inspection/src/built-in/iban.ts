import { countrySpecs, validateIBAN, ValidationErrorsIBAN } from 'ibantools';
import { type Detector, matchAt, matchesOf, spanAt } from '../detector.js';

const START = /(?<![A-Za-z\d])([A-Za-z]{2})\d\d(?=[ +-]?[A-Za-z\d])/g;
/** Each country has its length, which tells an IBAN from the word after it. */
const layouts = new Map<string, RegExp>();
for (const [country, { chars }] of Object.entries(countrySpecs))
  if (chars) layouts.set(country, new RegExp(`.{4}(?:[ +-]?[A-Za-z\\d]){${chars - 4}}(?![A-Za-z\\d])`, 'y'));

export const iban: Detector = {
  name: 'iban',
  *find(text, from) {
    for (const { index, 1: country } of matchesOf(START, text, from)) {
      const layout = layouts.get(country!.toUpperCase());
      const number = layout && matchAt(layout, text, index)?.[0];
      if (number) yield isIban(number) ? spanAt(index, number) : undefined;
    }
  },
};

/** The country's layout and the IBAN's own checksum are evidence enough, whatever a national checksum says. */
function isIban(number: string): boolean {
  const { errorCodes } = validateIBAN(number.replace(/[ +-]/g, '').toUpperCase());
  return errorCodes.every((code) => code === ValidationErrorsIBAN.WrongAccountBankBranchChecksum);
}
