export const median = (numbers) => numbers.toSorted((one, other) => one - other)[numbers.length >> 1];

export const figure = (number) =>
  number.toLocaleString(
    'en',
    number >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: number >= 1 ? 3 : 2 },
  );

/** The median, with the lowest and the highest. */
export const spread = (numbers) =>
  `${figure(median(numbers))} (${figure(Math.min(...numbers))} to ${figure(Math.max(...numbers))})`;

/** Of each round to the same round, so that a slow minute of the machine cancels out. */
export const ratios = (ones, others) => ones.map((one, round) => one / others[round]);

/** As Markdown. */
export function printTable(title, head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  console.log(
    ['', title, '', ...[head, widths.map((width) => '-'.repeat(width)), ...rows].map(line), ''].join('\n'),
  );
}

export function printTarget(measure, values, { atLeast = -Infinity, atMost = Infinity }) {
  const isMet = median(values) >= atLeast && median(values) <= atMost;
  const target = atMost === Infinity ? `at least ${atLeast}` : `at most ${atMost}`;
  console.log(
    `${isMet ? 'met   ' : 'MISSED'}  ${measure}: ${values.length > 1 ? spread(values) : figure(values[0])}, ${target}`,
  );
}
