// Runs the examples of README.md, docs/tutorial.md and docs/guides/. For one page: npm run test:manual -- -t guides/quotas
//
// - The ```sh blocks of a page run in order, in one `bash -e`, with no terminal.
// - A block after the line <!-- not run: the reason --> is left out.
// - A command that must fail ends in `# exits with N`.
// - Each line of a ```text block right after a ```sh block must occur in that block's output. Runs of spaces count as
//   one, `…` stands for anything, and the page's workspace reads as `default`.
// - A block such as ```yaml title="toolgate.yaml" is written to that file.
// - Example addresses are replaced as stand-ins.ts says. A page with any other URL in a block is refused unrun.
// - For more, pages/NAME.ts exports `prepare({ workspace, folder, env, registry, everythingUrl })`. It may start mocks,
//   write files and add to `env`, and it returns further replacements: { 'https://crm.example.com': mock.origin }.
//
// A guide starts in an empty folder and a workspace of its own, where the agent `default` is granted the server
// `everything`, whose calls are allowed. It has the command `toolgate`, ~/.toolgate/{connection.json,default-agent.key},
// and what docs/reference/admin-api.md sets up: the function `api METHOD PATH [BODY]`, TOOLGATE_ADMIN_URL,
// TOOLGATE_EDGE_URL, TOOLGATE_WORKSPACE, TOOLGATE_KEY (the admin key) and TOOLGATE_AGENT_KEY (the key of `default`).
// The README starts like a guide, without the server. The tutorial starts as `npm start` leaves things.
// A call waits 2 seconds for an approval, not 45.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { examplesIn, foreignUrls, missingLines, withStandIns } from './examples.js';
import { startManualStack } from './manual-stack.js';
import { setUpReader } from './reader.js';
import { runInShell } from './shell.js';
import { commonStandIns, ownStandIns } from './stand-ins.js';

const docs = path.join(packageRoot, 'docs');
const read = (page) => readFileSync(path.join(docs, `${page}.md`), 'utf8');
const pages = readdirSync(docs, { recursive: true, encoding: 'utf8' })
  .flatMap((file) => /^(tutorial|guides\/.+)\.md$/.exec(file)?.[1] ?? [])
  .concat('../README')
  .filter((page) => examplesIn(read(page)).some((example) => example.commands));

let shared;
beforeAll(async () => void (shared = await startManualStack()));
afterAll(() => shared?.stop());

test.each(pages)('%s', async (page) => {
  const reader = await setUpReader(page, shared);
  const standIns = { ...(await commonStandIns(reader)), ...(await ownStandIns(page, reader)) };
  const examples = examplesIn(withStandIns(read(page), standIns));
  const sources = examples.map(({ commands, content }) => commands ?? content);
  expect({ withoutStandIn: foreignUrls(sources.join('\n'), standIns) }).toEqual({ withoutStandIn: [] });

  const { code, outputs } = await runInShell(examples, reader);
  const faults = outputs.flatMap((output, index) => {
    const { line, shown = '' } = examples[index];
    const asRead = (text) => text.replaceAll(reader.workspace.id, 'default');
    const missing = missingLines(asRead(shown), asRead(output));
    const report = (fault) => `docs/${page}.md:${line} ${fault}\n\n${sources[index]}\nIt printed:\n${output}`;
    if (code !== 0 && index === outputs.length - 1) return report(`ended with ${code ?? 'a timeout'}`);
    return missing.length > 0 ? report(`did not print:\n${missing.join('\n')}`) : [];
  });
  for (const attempt of new Set(shared.deadEnd.attempts.splice(0)))
    faults.push(`Something tried to leave this machine: ${attempt}`);
  if (faults.length > 0) throw new Error(faults.join('\n\n'));
  expect({ code, blocks: outputs.length }).toEqual({ code: 0, blocks: examples.length });
});
