import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';

const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
  cwd: packageRoot,
  encoding: 'utf8',
})
  .split('\0')
  .filter((file) => file && existsSync(path.join(packageRoot, file)));
const pages = files.filter((file) => file.endsWith('.md'));

const read = (file) => readFileSync(path.join(packageRoot, file), 'utf8');
const proseOf = (page) => read(page).replace(/^ *(`{3,}).*\n[\s\S]*?^ *\1 *$/gm, '');

/** As GitHub makes them: a repeated heading gets a number. */
function anchorsOf(page) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .replace(/\]\([^)]*\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

/** The relative links of a page, as paths from the root of the repository. */
function linksOf(page) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: (\S+)/gm)]
    .map(([, inline, defined]) => inline ?? defined)
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => (link.startsWith('#') ? page + link : path.join(path.dirname(page), link)));
}

function isBroken(link) {
  const [file, anchor] = decodeURI(link).split('#');
  if (!existsSync(path.join(packageRoot, file))) return true;
  return Boolean(anchor) && file.endsWith('.md') && !anchorsOf(file).includes(anchor);
}

function brokenIn(sources, linksIn) {
  const links = sources.flatMap((source) => linksIn(source).map((link) => [source, link]));
  expect(links.length).toBeGreaterThan(0);
  return links.filter(([, link]) => isBroken(link)).map((pair) => pair.join(' -> '));
}

test('every relative link in a Markdown file leads to a file and a heading', () => {
  expect(brokenIn(pages, linksOf)).toEqual([]);
});

test('every page and heading that the code names exists', () => {
  // The providers' files cite their vendors' documentation.
  const sources = files.filter((file) => !/\.(md|png)$|^providers\//.test(file));
  const named = (file) => read(file).match(/(?<![\w/-])docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [];
  expect(brokenIn(sources, named)).toEqual([]);
});

test('the index of the manual links to every page', () => {
  const linked = ['docs/README.md', ...linksOf('docs/README.md').map((link) => link.split('#')[0])];
  expect(pages.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});
