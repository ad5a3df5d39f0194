// Each detector's misses, false alarms and speed. It needs no stack.
import { globSync, readFileSync, statSync } from 'node:fs';
import { Pace } from '#contracts/large-json/pace';
import { loadDetector } from '#inspection/detectors';
import { scanText } from '#inspection/scan-text';
import { Dice, lookalikes, samples, uncovered } from '#testing/detector-samples';
import { figure, median, printTable } from '../harness/report.mjs';

const SEED = 1;
const EACH = 200;
const LOOKALIKES = 5000;
const MB = 1_000_000;
const CORPUS_BYTES = 10 * MB;
const HOSTILE_BYTES = 64 * 1024;
const SETTINGS = [
  (text) => text,
  (text) => `Please use ${text}, and tell me when it is done.`,
  (text) => `It was ${text}.`,
  (text) => `| Ann | ${text} | 2024 |`,
  (text) => JSON.stringify({ note: `First line\n${text}\nLast line`, id: 7 }),
  (text) => `https://example.com/?q=${encodeURIComponent(`see ${text}`)}&page=2`,
];
const PATTERNS = {
  'a plain pattern': '\\bEMP-\\d{6}\\b',
  'a quadratic pattern': 'a*b|a',
  'the largest pattern': '[a-z]{1,148}\\d',
};
/** Each is repeated to make a text. */
const HOSTILE = [
  ...[
    '1',
    '4111 ',
    '4111111111111111 ',
    '+1 ',
    '+1 1 1 1 1 1 1 1 1 1 1 1 ',
    '212-555-0100 ',
    'DE00 ',
    'a',
    ' ',
  ],
  ...['-----BEGIN', '-----BEGIN PRIVATE KEY-----', '://', '://a:bcde@f ', '://a:', '@', 'a@b.', 'a@b.cc '],
  ...['xoxb-', 'ghs_1_', 'sk-', 'AKIA0', `SG.${'a'.repeat(128)}.${'a'.repeat(260)} `, 'secret_access_key '],
  ...['\\', '%25', '\\\\\\\\\\\\\\\\n%2541\u200b', '\u200b', 'a\u200b', '\u2067ש'],
];

export default async function detectors() {
  const names = Object.keys(samples);
  const corpora = { prose: corpus('md'), code: corpus('js') };
  const rows = [];
  for (const name of names) rows.push([name, ...(await accuracy(name, corpora))]);
  const sizes = Object.entries(corpora).map(
    ([kind, texts]) => `In ${figure(lengthOf(texts) / MB)} MB of ${kind}`,
  );
  printTable(
    'Detectors',
    ['Detector', 'Missed', 'Missed, of other formats', 'Lookalikes found', ...sizes],
    rows,
  );

  const specs = [...names, ...Object.entries(PATTERNS).map(([name, pattern]) => ({ name, pattern }))];
  const speeds = [];
  for (const spec of specs)
    speeds.push([spec.name ?? spec, ...(await speed(await loadDetector(spec), corpora))]);
  printTable(
    'Speed of detectors',
    ['Detector', '200 bytes, µs', 'Prose, MB/s', 'Code, MB/s', 'Hostile, MB/s', 'Longest hold, ms'],
    speeds,
  );
}

async function accuracy(name, corpora) {
  const detector = await loadDetector(name);
  const scan = (text) => scanText(text, [detector], new Pace());
  const dice = new Dice(SEED);
  const missed = async (makers = {}) => {
    const misses = {};
    for (const [kind, make] of Object.entries(makers))
      for (let count = 0; count < EACH; count++) {
        const { text, secret } = make(dice);
        const setting = SETTINGS[count % SETTINGS.length];
        const [start, end] = placeOf(setting, text, secret);
        const hits = await scan(setting(text));
        if (!hits.some((hit) => hit.start <= start && hit.end >= end)) misses[kind] = (misses[kind] ?? 0) + 1;
      }
    const total = Object.values(misses).reduce((sum, count) => sum + count, 0);
    const tried = EACH * Object.keys(makers).length;
    return tried ? `${total} of ${figure(tried)}${total ? ` (${Object.keys(misses).join(', ')})` : ''}` : '';
  };
  const cells = [await missed(samples[name]), await missed(uncovered[name])];
  let alarms = 0;
  for (let count = 0; count < LOOKALIKES; count++)
    if ((await scan(SETTINGS[count % SETTINGS.length](lookalikes[name](dice).text))).length > 0) alarms++;
  cells.push(`${alarms} of ${figure(LOOKALIKES)}`);
  for (const texts of Object.values(corpora)) {
    const found = [];
    for (const text of texts)
      for (const { start, end } of await scan(text)) found.push(text.slice(start, end));
    if (process.env.SHOW_FINDINGS) for (const each of new Set(found)) console.log(name, JSON.stringify(each));
    cells.push(figure(found.length));
  }
  return cells;
}

/** Where the secret is once the setting has escaped it: between what stays the same when it is replaced. */
function placeOf(setting, text, secret) {
  const [before, after] = setting(text.replace(secret, '__HERE__')).split('__HERE__');
  return [before.length, setting(text).length - after.length];
}

async function speed(detector, corpora) {
  const seconds = async (texts, pace) => {
    const start = performance.now();
    for (const text of texts) await scanText(text, [detector], pace ?? new Pace());
    return (performance.now() - start) / 1000;
  };
  const short = corpora.prose.slice(0, 1000).map((text) => text.slice(0, 200));
  const cells = [((await seconds(Array(10).fill(short).flat())) / short.length) * 1e5];
  for (const texts of Object.values(corpora)) {
    const some = texts.filter((_, index) => index % 4 === 0);
    cells.push(lengthOf(some) / MB / (await seconds(some)));
  }
  let [slowest, longest] = [Infinity, 0];
  for (const unit of HOSTILE) {
    const text = unit.repeat(HOSTILE_BYTES / unit.length);
    const runs = [];
    for (let round = 0; round < 3; round++) {
      const pace = new TimedPace();
      runs.push([await seconds([text], pace), pace.longest]);
    }
    const [rate, hold] = [
      text.length / MB / median(runs.map(([time]) => time)),
      Math.min(...runs.map(([, each]) => each)),
    ];
    slowest = Math.min(slowest, rate);
    longest = Math.max(longest, hold);
  }
  return [...cells, slowest, longest].map(figure);
}

/** Notes the longest time between two turns of the event loop. */
class TimedPace extends Pace {
  longest = 0;
  #resumedAt = performance.now();

  async step() {
    const { sliceEnds } = this;
    this.longest = Math.max(this.longest, performance.now() - this.#resumedAt);
    await super.step();
    if (this.sliceEnds !== sliceEnds) this.#resumedAt = performance.now();
  }
}

/** A seeded choice of the installed packages' files. */
function corpus(extension) {
  const paths = globSync(`node_modules/**/*.${extension}`, { cwd: new URL('../..', import.meta.url) }).sort();
  const dice = new Dice(SEED);
  const texts = [];
  for (let size = 0; size < CORPUS_BYTES && paths.length > 0;) {
    const path = new URL(`../../${paths.splice(dice.below(paths.length), 1)}`, import.meta.url);
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MB / 4) continue;
    texts.push(readFileSync(path, 'utf8'));
    size += stats.size;
  }
  return texts;
}

function lengthOf(texts) {
  return texts.reduce((sum, { length }) => sum + length, 0);
}
