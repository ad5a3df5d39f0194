import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { examplesIn, foreignUrls, missingLines, withStandIns } from './examples.js';
import { runInShell } from './shell.js';

const block = (head, body) => `\`\`\`${head}\n${body}\n\`\`\`\n`;

test('a page gives its commands, their output and its files, without the blocks that are not run', () => {
  const page = [
    block('sh', 'one'),
    block('text', 'seen'),
    '<!-- not run: it needs a browser -->',
    block('sh', 'two'),
    block('text', 'unseen'),
    block('yaml title="a.yaml"', 'a: 1'),
  ];
  expect(examplesIn(page.join('\n'))).toMatchObject([
    { commands: 'one\n', shown: 'seen\n' },
    { file: 'a.yaml', content: 'a: 1\n' },
  ]);
});

test('only the URL of a stand-in on loopback passes', () => {
  const standIns = { 'https://a.example': 'http://127.0.0.1:1', 'https://b.example': 'https://c.example' };
  const text = withStandIns('https://a.example/x https://b.example http://127.0.0.1:2', standIns);
  expect(foreignUrls(text, standIns)).toEqual(['https://c.example', 'http://127.0.0.1:2']);
});

test('shown lines are matched apart from spaces and ellipses', () => {
  expect(missingLines('a  b\nid … ok\nc.d\n', 'a b\nid 7 ok\ncxd')).toEqual(['c.d']);
});

test.each([
  ['(exit 3) # exits with 3', 0],
  ['(exit 2) # exits with 3', 1],
  ['true # exits with 3', 1],
  ['false\ntrue', 1],
])('%j ends the shell with %i', async (commands, code) => {
  const root = mkdtempSync(path.join(tmpdir(), 'toolgate-shell-'));
  const ended = await runInShell([{ commands }], { root, folder: root, env: { PATH: process.env.PATH } });
  rmSync(root, { recursive: true });
  expect(ended.code).toBe(code);
});
