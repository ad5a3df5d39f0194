const FENCE = /^( *)(`{3,})(\w*)(.*)\n([\s\S]*?)^\1\2 *$/gm;
const NETWORK_URL = /\b(?:https?|wss?|nats|tls|postgres(?:ql)?|ssh|git|ftp):\/\/([^\s/?#'"`\\),;]*)/gi;
const LOOPBACK = /^(127\.0\.0\.1|localhost):\d+$/;

/** The blocks of a page that the test acts on: `{ line, commands, shown }` or `{ line, file, content }`. */
export function examplesIn(markdown: string) {
  const examples = [];
  let [end, last] = [0, undefined];
  for (const match of markdown.matchAll(FENCE)) {
    const [whole, indent, , language, attributes, body] = match;
    const before = markdown.slice(end, match.index).trim();
    const line = markdown.slice(0, match.index).split('\n').length;
    const content = body.replace(new RegExp(`^${indent}`, 'gm'), '');
    const file = /title="([^"]+)"/.exec(attributes)?.[1];
    const previous = last;
    [end, last] = [match.index + whole.length, undefined];
    if (/<!-- not run: [^\n]+-->$/.test(before)) continue;
    if (file) examples.push({ line, file, content });
    else if (language === 'sh') examples.push((last = { line, commands: content, shown: '' }));
    else if (language === 'text' && previous && !before) previous.shown = content;
  }
  return examples;
}

/** Replaces in one pass, the longest match first, so that no stand-in is replaced again. */
export function withStandIns(text: string, standIns: Record<string, string>) {
  const names = Object.keys(standIns).sort((a, b) => b.length - a.length);
  return text.replace(new RegExp(names.map(literally).join('|'), 'g'), (name) => standIns[name]);
}

/** The URLs that lead anywhere but to a loopback server that the test has started. */
export function foreignUrls(text: string, standIns: Record<string, string>) {
  const started = Object.values(standIns)
    .flatMap((value) => [...value.matchAll(NETWORK_URL)].map(hostOf))
    .filter((host) => LOOPBACK.test(host));
  return [...text.matchAll(NETWORK_URL)].filter((url) => !started.includes(hostOf(url))).map(([url]) => url);
}

/** The lines of `shown` that do not occur in `output`. */
export function missingLines(shown: string, output: string) {
  const squeeze = (text) => text.replace(/[ \t]+/g, ' ');
  const occurs = (line) =>
    new RegExp(squeeze(line).trim().split('…').map(literally).join('.*')).test(squeeze(output));
  return shown.split('\n').filter((line) => !occurs(line));
}

const hostOf = ([, authority]: string[]) => authority.replace(/^.*@/, '');
const literally = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
