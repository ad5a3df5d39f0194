import { KEY_PATTERN } from '#contracts/keys';
import { type Detector, matchAt, type Span, spanAt } from '../detector.js';
import { type Judge, secretlintRule } from './secretlint.js';

/**
 * How the tokens of each of secretlint's rules begin. A rule is shown only the token that follows, so ordinary text
 * costs one pass, and no rule's expression has enough text to backtrack over.
 */
export const TOKEN_PREFIXES = {
  '1password': 'ops_ey',
  anthropic: 'sk-ant-',
  aws: 'A3T|AKIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ASIA',
  cloudflare: 'cf(?:k|ut|at)_',
  databricks: 'dapi',
  docker: 'dckr_pat_',
  figma: 'figd_',
  github: 'gh[pousr]_|github_pat_',
  gitlab: 'glpat-',
  grafana: 'glc_|glsa_',
  groq: 'gsk_',
  'hashicorp-vault': 'hv[sbr]\\.',
  huggingface: 'hf_',
  linear: 'lin_api_',
  notion: 'ntn_',
  npm: 'npm_|_authToken=',
  openai: 'sk-',
  sendgrid: 'SG\\.',
  shopify: 'shp(?:pa|ca|at|ss)_',
  slack: 'xox[bpaor]-|xapp-|https://hooks\\.slack\\.com/',
  stripe: '[sr]k_(?:live|test)_',
  tailscale: 'tskey-',
  vercel: 'vc[piark]_',
};

type Reader = (text: string, start: number, lead: string) => Span | undefined;

const TOKEN = /[\w.+/=-]{16,2048}/y;
/** A token may hold its own prefix by chance, but a longer run of prefixes is cut, to be read only once. */
const UNCUT = 80;
const AWS_SECRET = /\w+["']?\s{0,64}(?::|=>|=)\s{0,64}["']?[A-Za-z\d/+=]{40}(?![A-Za-z\d/+])/y;
/** A port and a query, as in `host:80?to=a@b`, are no password. */
const URL_WITH_PASSWORD =
  /:\/\/([^\s:/"<>]{0,100}):(?!\d+[?#,;])([^\s@/"<>]{1,2048})@[^\s"'`<>\\,;()]{1,300}/y;
const SCHEME = /(?<=([a-z][a-z\d+]{0,24}))/iy;
const PEM_HEADER = /-----BEGIN ?[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;
const PEM_FOOTER = /-----END ?[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;
const PEM_LINES = /[A-Za-z\d+/]{32,}(?:\s{1,32}[A-Za-z\d+/]{16,})*=*/g;
const LONGEST_KEY = 16_384;
const OWN_KEY = new RegExp(KEY_PATTERN.source, 'y');

const aws = secretlintRule('aws');
const connectionString = secretlintRule('database-connection-string');

const readers: [lead: string, read: Reader][] = [
  ...Object.entries(TOKEN_PREFIXES).map(([rule, prefix]): [string, Reader] => [
    prefix,
    tokenReader(secretlintRule(rule)),
  ]),
  ['(?:SECRET|[Ss]ecret)_?(?:ACCESS|[Aa]ccess)_?(?:KEY|[Kk]ey)', readAwsSecret],
  ['://', readUrl],
  ['-----BEGIN', readPrivateKey],
  ['tg_', readOwnKey],
];
const LEAD = new RegExp(readers.map(([lead]) => lead).join('|'), 'g');
const WHICH_LEAD = new RegExp(readers.map(([lead]) => `(${lead})`).join('|'), 'y');

export const secrets: Detector = {
  name: 'secrets',
  reach: LONGEST_KEY + 256,
  *find(text, from) {
    for (let lead; (lead = matchAt(LEAD, text, from));) {
      const groups = matchAt(WHICH_LEAD, text, lead.index)!;
      const [, read] = readers[groups.indexOf(lead[0], 1) - 1]!;
      const span = read(text, lead.index, lead[0]);
      yield span;
      from = Math.max(lead.index + 1, span?.end ?? 0);
    }
  },
};

function tokenReader(judge: Judge): Reader {
  return (text, start, prefix) => {
    if (/[A-Za-z]/.test(text.charAt(start - 1))) return undefined;
    const again = text.slice(start + UNCUT, start + 2048).indexOf(prefix);
    const rest = text.slice(start + prefix.length, again < 0 ? undefined : start + UNCUT + again);
    const body = matchAt(TOKEN, rest, 0)?.[0];
    if (!body) return undefined;
    // SendGrid's rule takes no hyphen, although a third of its keys have one.
    const token = prefix + (prefix === 'SG.' ? body.replaceAll('-', '_') : body);
    // A secret that starts further on has a prefix of its own, and is read in its turn.
    return judge(token)
      .map((secret) => spanAt(start + token.indexOf(secret), secret))
      .find((span) => span.start <= start + prefix.length);
  };
}

function readAwsSecret(text: string, start: number, name: string): Span | undefined {
  if (/\w/.test(text.charAt(start + name.length))) return undefined;
  const assignment = matchAt(AWS_SECRET, text, start)?.[0];
  // The rule wants a word's edge after the key or its quote, which a key that ends in + or / does not have.
  return assignment ? locate(aws(`${assignment}"a`)[0], text, start) : undefined;
}

/** The rule tells passwords from placeholders, but knows few schemes, and its match runs on past a closing quote. */
function readUrl(text: string, start: number): Span | undefined {
  const match = matchAt(URL_WITH_PASSWORD, text, start);
  if (!match) return undefined;
  const [rest, user, password] = match;
  if (connectionString(`mysql://${user || 'user'}:${password!.slice(0, 200)}@host`).length === 0)
    return undefined;
  return { start: start - (matchAt(SCHEME, text, start)?.[1]!.length ?? 0), end: start + rest.length };
}

/** The preset's rule passes over EC, Ed25519, PGP and encrypted keys, and any key whose end was cut off. */
function readPrivateKey(text: string, start: number): Span | undefined {
  const header = matchAt(PEM_HEADER, text, start)?.[0];
  if (!header) return undefined;
  const bodyStart = start + header.length;
  const [body] = text.slice(bodyStart, start + LONGEST_KEY).split('-----', 1) as [string];
  const lines = matchAt(PEM_LINES, body, 0);
  if (!lines || lines.index > 256 || !/\d/.test(lines[0])) return undefined;
  const footer = matchAt(PEM_FOOTER, text, bodyStart + body.length)?.[0];
  return { start, end: bodyStart + (footer ? body.length + footer.length : lines.index + lines[0].length) };
}

function readOwnKey(text: string, start: number): Span | undefined {
  return locate(matchAt(OWN_KEY, text, start)?.[0], text, start);
}

function locate(secret: string | undefined, text: string, from: number): Span | undefined {
  return secret ? spanAt(text.indexOf(secret, from), secret) : undefined;
}
