import type { BuiltInDetector } from '#contracts/inspections';

/**
 * Makes samples of what each detector should find, from the formats' own rules and without the detectors' libraries.
 * They are put together at run time, so that no scanner takes this file for a leak.
 */

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const ALPHANUMERIC = UPPER + LOWER + DIGITS;
/** What a letter in braces stands for: `{d4}` is four digits. */
const ALPHABETS: Record<string, string> = {
  d: DIGITS,
  n: DIGITS.slice(2),
  U: UPPER,
  l: LOWER,
  L: UPPER + LOWER,
  K: `${UPPER}234567`,
  h: `${DIGITS}abcdef`,
  a: ALPHANUMERIC,
  u: `${ALPHANUMERIC}_-`,
  b: `${ALPHANUMERIC}+/`,
  p: `${ALPHANUMERIC}!*~^`,
  z: '\u200b\u200c\u200d\u2060\ufeff',
};

/** `secret` must be covered, and `text` is that with whatever has to stand around it. */
interface Sample {
  text: string;
  secret: string;
}

export class Dice {
  constructor(private state: number) {}

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)]!;
  }

  fill(template: string): string {
    return template.replace(/\{([A-Za-z])(\d+)\}/g, (_, alphabet: string, count: string) =>
      Array.from({ length: Number(count) }, () => this.pick(ALPHABETS[alphabet]!)).join(''),
    );
  }
}

export type Maker = (dice: Dice) => Sample;

const whole = (text: string): Sample => ({ text, secret: text });

/** Fills one of the templates. The secret is what stands between « and », or else all of it. */
function oneOf(...templates: string[]): Maker {
  return (dice) => {
    const filled = dice.fill(dice.pick(templates));
    return { text: filled.replace(/[«»]/g, ''), secret: /«(.*)»/s.exec(filled)?.[1] ?? filled };
  };
}

function privateKey(kind: string, start: string, lines: number): Maker {
  const armour = (edge: string): string => `-----${edge} ${kind}PRIVATE KEY-----`;
  const body = `${start}{b${64 - start.length}}\n${'{b64}\n'.repeat(lines - 1)}`;
  return oneOf(`${armour('BEGIN')}\n${body}${armour('END')}`);
}

function card(prefixes: string[], groups: number[]): Maker {
  return (dice) => {
    const prefix = dice.pick(prefixes);
    const body = dice.fill(`${prefix}{d${groups.reduce((sum, size) => sum + size) - prefix.length - 1}}`);
    const sum = [...body].reverse().reduce((total, digit, place) => {
      return total + (place % 2 ? Number(digit) : [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][Number(digit)]!);
    }, 0);
    const digits = [...`${body}${(10 - (sum % 10)) % 10}`];
    return whole(groups.map((size) => digits.splice(0, size).join('')).join(dice.pick(['', ' ', '-'])));
  };
}

function iban(country: string, layout: string): Maker {
  return (dice) => {
    const account = dice.fill(layout);
    const number = BigInt([...`${account}${country}00`].map((each) => parseInt(each, 36)).join(''));
    const compact = country + String(98n - (number % 97n)).padStart(2, '0') + account;
    return whole(dice.pick([compact, compact.replace(/.{4}(?=.)/g, '$& ')]));
  };
}

function ssn(template: string): Maker {
  return (dice) => {
    const part = (most: number): string => String(1 + dice.below(most)).padStart(String(most).length, '0');
    const parts = [part(665), part(99), part(9999)];
    return oneOf(template.replace(/#/g, () => parts.shift()!))(dice);
  };
}

function spelled(first: number): Maker {
  return (dice) =>
    whole(String.fromCodePoint(...[...dice.fill('{l5} {l7}')].map((each) => first + each.charCodeAt(0))));
}

export const samples: Record<BuiltInDetector, Record<string, Maker>> = {
  secrets: {
    '1password': (dice) =>
      whole(`ops_${btoa(dice.fill(`{"email":"{l20}","secretKey":"{a${96 + dice.below(3)}}"}`))}`),
    anthropic: oneOf('sk-ant-api03-{u93}AA'),
    aws: oneOf('AKIA{K16}', 'ASIA{K16}', 'aws_secret_access_key = «{b40}»', '"SecretAccessKey": "«{b40}»"'),
    cloudflare: oneOf('cfut_{a40}{h8}'),
    databricks: oneOf('dapi{h32}'),
    docker: oneOf('dckr_pat_{u27}'),
    figma: oneOf('figd_{u40}'),
    github: oneOf('ghp_{a36}', 'gho_{a36}', 'github_pat_{a22}_{a59}'),
    gitlab: oneOf('glpat-{u20}'),
    grafana: oneOf('glsa_{a32}_{h8}', 'glc_{b120}'),
    groq: oneOf('gsk_{a52}'),
    'hashicorp-vault': oneOf('hvs.{u95}'),
    huggingface: oneOf('hf_{L34}'),
    linear: oneOf('lin_api_{a40}'),
    notion: oneOf('ntn_{d11}{a35}'),
    npm: oneOf('npm_{a36}', ':_authToken=«{h8}-{h4}-{h4}-{h4}-{h12}»'),
    openai: oneOf('sk-proj-{u74}T3BlbkFJ{u73}A', 'sk-{a20}T3BlbkFJ{a20}'),
    sendgrid: oneOf('SG.{u22}.{u43}'),
    shopify: oneOf('shpat_{h32}'),
    slack: oneOf('xoxb-{d12}-{d13}-{a24}', 'https://hooks.slack.com/services/T{K9}/B{K10}/{a24}'),
    stripe: oneOf('sk_live_{a24}', 'rk_live_{a99}'),
    tailscale: oneOf('tskey-auth-{a12}-{a32}'),
    vercel: oneOf('vcp_{a56}'),
    toolgate: oneOf('tg_agent_{u43}'),
    'connection string': oneOf(
      ...['postgres', 'mysql', 'mongodb+srv', 'amqps', 'https'].map(
        (scheme) => `${scheme}://{l6}:«{p16}»@{l8}.net/app`,
      ),
      'redis://:«{a32}»@cache:6379',
    ),
    'RSA key': privateKey('RSA ', 'MIIEow', 25),
    'EC key': privateKey('EC ', 'MHcCAQEE', 3),
    'Ed25519 key': privateKey('', 'MC4CAQAwBQYDK2VwBCIEI', 1),
    'OpenSSH key': privateKey('OPENSSH ', 'b3BlbnNzaC1rZXktdjEA', 6),
  },
  card: {
    Visa: card(['4'], [4, 4, 4, 4]),
    Mastercard: card(['51', '52', '53', '54', '55', '2221', '2720'], [4, 4, 4, 4]),
    'American Express': card(['34', '37'], [4, 6, 5]),
    Discover: card(['6011', '65'], [4, 4, 4, 4]),
    Diners: card(['36', '300'], [4, 6, 4]),
    JCB: card(['353', '358'], [4, 4, 4, 4]),
    UnionPay: card(['623', '625'], [4, 4, 4, 4, 3]),
  },
  iban: {
    DE: iban('DE', '{d18}'),
    GB: iban('GB', '{U4}{d14}'),
    FR: iban('FR', '{d23}'),
    NL: iban('NL', '{U4}{d10}'),
    ES: iban('ES', '{d20}'),
    IT: iban('IT', '{U1}{d22}'),
    NO: iban('NO', '{d11}'),
    MT: iban('MT', '{U4}{d5}{K18}'),
  },
  us_ssn: { hyphens: ssn('#-#-#'), spaces: ssn('# # #'), named: ssn('SSN: «###»') },
  email: {
    plain: oneOf('{l6}@{l8}.com', '{l4}.{l7}@{l5}.co.uk', '{L5}_{d2}+{l4}@mail.{l3}-{l4}.io'),
    unusual: oneOf("{l4}.o'{l5}@{l6}.ie", 'jö{l3}@mü{l4}.de', '{l5}@{l6}.xn--p1ai'),
  },
  phone: {
    'North American': oneOf('(415) {n3}-{d4}', '212-{n3}-{d4}', '312.{n3}.{d4}', '1-617-{n3}-{d4}'),
    international: oneOf(
      '+1206{n3}{d4}',
      '+1 (646) {n3}-{d4}',
      '+44 20 7{d3} {d4}',
      '+49 30 {n8}',
      '+33 6 {d2} {d2} {d2} {d2}',
      '+91 98{d3} {d5}',
      '+81-3-{n4}-{d4}',
      '+55119{d8}',
    ),
  },
  hidden_text: {
    tags: spelled(0xe0000),
    'variation selectors': spelled(0xe0100),
    override: oneOf('«\u202e»{l8}\u202c', '«\u202d»{l8}\u202c'),
    'zero-width run': oneOf('{z3}', '{z8}', '{z64}'),
  },
};

/** What people may expect a detector to find, although it has no rule for that. */
export const uncovered: Partial<Record<BuiltInDetector, Record<string, Maker>>> = {
  secrets: {
    'Google API key': oneOf('AIza{u35}'),
    JWT: oneOf('eyJ{u33}.eyJ{u80}.{u43}'),
    'bare key': oneOf('api_key={h32}', 'password: {p14}'),
  },
  us_ssn: { unnamed: ssn('###') },
  email: { 'spelled out': oneOf('{l6} at {l8} dot com') },
  phone: { national: oneOf('020 7{d3} {d4}', '030 {n8}', '06 {d2} {d2} {d2} {d2}', '415{n3}{d4}') },
};

/** What resembles a finding and is none. */
export const lookalikes: Record<BuiltInDetector, Maker> = {
  secrets: oneOf(
    '{h40}',
    '{b88}',
    '{h8}-{h4}-{h4}-{h4}-{h12}',
    'postgres://app:${PASSWORD}@{l6}/db',
    'task_live_{a24}',
  ),
  card: oneOf('17{d11}', '1{d18}', '{d16}', '0.{d16}', '{h8}-{h4}-{h4}-{h4}-{h12}'),
  iban: oneOf('DE{d20}', 'GB{d2}{U4}{d14}', '{h22}', '{K24}'),
  us_ssn: oneOf('{d9}', '{d3}-{d3}-{d4}', '20{d2}-{d2}-{d2}', '{d3}-{d2}-{d4}-{d2}'),
  email: oneOf('{l6}@{d1}.{d2}.{d1}', '@{l5}/{l6}', '{l5}@2x.png', 'ssh://git@{l6}.com/{l5}'),
  phone: oneOf(
    '17{d8}',
    '20{d2}-{d2}-{d2}T{d2}:{d2}+02:00',
    '{n3}.{d3}.{d2}.{d3}',
    '+{n2}.{d6}',
    '{d3}-{d2}-{d4}',
  ),
  hidden_text: oneOf(
    '👨\u200d👩\u200d👧\u200d👦',
    '❤\ufe0f\u200d🔥',
    '🏳\ufe0f\u200d⚧\ufe0f',
    '{d1}\ufe0f\u20e3',
    '🇺🇦',
    '🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}',
    'می\u200cخواهم',
    'क्\u200dष',
    '\u2067שלום\u2069\u200f \u2066{l5}\u2069',
    '\u202bمرحبا {d3}\u202c',
    '\u2068{l5}\u2069\u2068{l5}\u2069',
    '葛\u{e0100}城',
    '{l4}\u00ad{l4}\u200b{l4}',
  ),
};
