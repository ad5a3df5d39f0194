import * as fc from 'fast-check';
import { joinWords, splitWords } from './command-line.js';

test.each([
  [
    ' npx  -y "my server" \\\n --a=\'b c\' d\\ e $HOME',
    ['npx', '-y', 'my server', '--a=b c', 'd e', '$HOME'],
  ],
  ['npx "open', undefined],
])('splits %j', (line, words) => expect(splitWords(line)).toEqual(words));

test('what is shown in a form is saved unchanged', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'a \'"\\$\n-é') });
  await fc.assert(
    fc.property(fc.array(word), (words) => expect(splitWords(joinWords(words))).toEqual(words)),
    { seed: 20 },
  );
});
