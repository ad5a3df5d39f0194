import type { SecretInput } from '#admin/hosted.schema';
import { CliError } from '../terminal/cli-error.js';

export type SecretUse = Omit<SecretInput, 'value'>;

/** Where well-known variables go. Without a header, it is Authorization. */
const WELL_KNOWN: [name: RegExp, hosts: string[], headers?: string[]][] = [
  [/^(GITHUB_(PERSONAL_ACCESS_)?TOKEN|GITHUB_PAT|GH_TOKEN)$/, ['api.github.com']],
  [/^GITLAB_(PERSONAL_ACCESS_)?TOKEN$/, ['gitlab.com'], ['authorization', 'private-token']],
  [/^SLACK_(BOT|USER)_TOKEN$/, ['slack.com']],
  [/^NOTION_(TOKEN|API_KEY)$/, ['api.notion.com']],
  [/^LINEAR_API_KEY$/, ['api.linear.app']],
  [/^BRAVE_API_KEY$/, ['api.search.brave.com'], ['x-subscription-token']],
  [/^EXA_API_KEY$/, ['api.exa.ai'], ['x-api-key']],
  [/^FIRECRAWL_API_KEY$/, ['api.firecrawl.dev']],
  [/^PERPLEXITY_API_KEY$/, ['api.perplexity.ai']],
  [/^OPENAI_API_KEY$/, ['api.openai.com']],
  [/^ANTHROPIC_API_KEY$/, ['api.anthropic.com'], ['x-api-key']],
  [/^STRIPE_(SECRET|API)_KEY$/, ['api.stripe.com']],
  [/^FIGMA_(API_KEY|ACCESS_TOKEN)$/, ['api.figma.com'], ['x-figma-token']],
  [/^AIRTABLE_API_KEY$/, ['api.airtable.com']],
  [/^SUPABASE_ACCESS_TOKEN$/, ['api.supabase.com']],
];

/** A variable such as GITHUB_HOST among the `others` may name a company's own installation, which then issued the token. */
export function wellKnownUse(name: string, others: string[]): SecretUse | undefined {
  const [, hosts, headers] = WELL_KNOWN.find(([pattern]) => pattern.test(name)) ?? [];
  const isElsewhere = others.some((other) => /_(URL|HOST|BASE|ENDPOINT)$/i.test(other));
  return hosts && !isElsewhere ? { hosts, headers } : undefined;
}

/** The options by which `servers` and `import` say where secrets may go. */
export interface SecretOptions {
  secret?: Record<string, string[]>;
  secretHeader?: Record<string, string[]>;
  expose?: string[];
}

/** Reads NAME or NAME@A,B. With "=", a token that was given by mistake would pass for a host, and be shown. */
export function nameAt(text: string, before: Record<string, string[]> = {}): Record<string, string[]> {
  const [, name, items] = /^([\w.-]+)(?:@([^=]+))?$/.exec(text) ?? [];
  // Commander's own error would quote the text.
  if (!name)
    throw new CliError(
      'invalid',
      "Give NAME@HOST, or for a header NAME@HEADER. A secret's value is asked for.",
    );
  const given = items?.split(',').map((item) => item.trim()) ?? [];
  return { ...before, [name]: [...(Object.hasOwn(before, name) ? before[name]! : []), ...given] };
}

export function exposedName(text: string, before: string[] = []): string[] {
  if (!/^[\w.-]+$/.test(text))
    throw new CliError('invalid', '--expose takes only a name. The value is asked for.');
  return [...before, text];
}

/** What the options say of one secret. Undefined if they give it no hosts and do not expose it. */
export function givenUse(
  { secret = {}, secretHeader = {}, expose = [] }: SecretOptions,
  name: string,
): SecretUse | undefined {
  const [hosts, headers] = [secret, secretHeader].map((each) =>
    Object.hasOwn(each, name) ? each[name] : undefined,
  );
  if (!expose.includes(name)) return hosts?.length ? { hosts, headers } : undefined;
  if (hosts ?? headers)
    throw new CliError('invalid', `${name} cannot both be exposed and have hosts or headers.`);
  return { expose: true };
}

export function describeUse({ expose, hosts = [], headers = ['authorization'], grant }: SecretUse): string {
  const use = expose ? 'the program holds' : `goes only to ${hosts.join(', ')}, in ${headers.join(' or ')}`;
  return grant === 'per_person' ? `${use}; each person enters their own` : use;
}
