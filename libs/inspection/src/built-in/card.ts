import creditCardType from 'credit-card-type';
import { type Detector, matchAt, matchesOf, spanAt } from '../detector.js';

/** The digits of a fraction or of a longer word are no card's. */
const START = /(?<![A-Za-z\d]|\d\.)[1-9]\d{3}/g;
/** As cards are printed, the longest first. A plus stands for a space in a form or a query. */
const LAYOUTS = [
  /\d{13,19}/,
  /\d{4}([ .+-])\d{4}\1\d{4}\1\d{4}\1\d{1,3}/,
  /\d{4}([ .+-])\d{4}\1\d{4}\1\d{1,4}/,
  /\d{4}([ .+-])\d{6}\1\d{4,5}/,
].map(({ source }) => new RegExp(`${source}(?![A-Za-z\\d]|\\.\\d)`, 'y'));

export const card: Detector = {
  name: 'card',
  *find(text, from) {
    for (const { index } of matchesOf(START, text, from))
      for (const layout of LAYOUTS) {
        const number = matchAt(layout, text, index)?.[0];
        if (!number) continue;
        const isFound = isCard(number.replace(/\D/g, ''));
        yield isFound ? spanAt(index, number) : undefined;
        if (isFound) break;
      }
  },
};

function isCard(digits: string): boolean {
  if (!passesLuhn(digits)) return false;
  // The library has dropped Visa's old length, and its Maestro takes nearly any number that starts with 5 or 6.
  if (digits.length === 13) return digits.startsWith('4');
  return creditCardType(digits).some(({ lengths }) => lengths.includes(digits.length));
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits[digits.length - 1 - place]) * (1 + (place % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}
