import { LineSorter } from './line-sorter.js';

it('sorts the same lines wherever the chunks end', () => {
  const messages = [
    '{"id":1}\n',
    '  {"id":2}\r\n',
    '\ufeff{}\n',
    '[{"id":3}]\n',
    `{"text":"${'é'.repeat(40)}"}\n`,
  ];
  const noise = ['[INFO] {ready}\n', '\n', `${'x'.repeat(32)}{}\n`, 'Listening\n', 'unfinished'];
  const bytes = Buffer.from(messages.map((line, index) => line + noise[index]).join(''));
  for (let size = 1; size <= bytes.length; size++) {
    const sorter = new LineSorter();
    const sorted = [];
    for (let at = 0; at < bytes.length; at += size) sorted.push(sorter.sort(bytes.subarray(at, at + size)));
    expect(Buffer.concat(sorted.flatMap((each) => each.messages)).toString()).toBe(messages.join(''));
    expect(Buffer.concat([...sorted.flatMap((each) => each.noise), sorter.rest()]).toString()).toBe(
      noise.join(''),
    );
  }
});
