/** The fields whose label is more than their name with spaces. */
const LABELS: Record<string, string> = {
  acceptChanges: 'New and changed tools',
  apiKey: 'API key',
  approvalExpirySeconds: 'Seconds until an approval expires',
  callTimeoutSeconds: 'Seconds for a call',
  email: 'Email address',
  expiresAt: 'Expires',
  grant: 'Whose account',
  holdSeconds: 'Seconds that a caller is held',
  maxConcurrentCalls: 'Calls at once',
  parameters: 'Further parameters',
  rateLimitPerSecond: 'Calls a second',
  sessionMode: 'Upstream sessions',
  since: 'From',
  tokenForwardingOrigins: 'Origins',
  personalHosts: 'Hosts',
  type: 'Authentication',
  when: 'Condition',
};

/** The API words an invalid request as `path: what is wrong`, with "; " before each further path. */
const FAULT = /(^|; )([a-z][A-Za-z]*(?:\.[\w-]+)*): /g;
const NESTED_NAME = /\bauth\.([a-z][A-Za-z]*)/g;

/** Says "Hosts (entry 1): …" for "hosts.0: …". */
export function withLabels(detail: string): string {
  return detail
    .replace(FAULT, (_fault, before: string, path: string) => `${before}${labelOfPath(path)}: `)
    .replace(NESTED_NAME, (_name, field: string) => `“${labelOf(field)}”`);
}

function labelOfPath(path: string): string {
  return path
    .replace(/^auth\./, '')
    .split('.')
    .map((part, at) =>
      /^\d+$/.test(part) ? ` (entry ${Number(part) + 1})` : `${at ? ', ' : ''}${labelOf(part)}`,
    )
    .join('');
}

function labelOf(field: string): string {
  if (Object.hasOwn(LABELS, field)) return LABELS[field]!;
  // Anything else is a name that a person gave, such as a header's.
  if (!/^[a-z][A-Za-z]*$/.test(field)) return field;
  return field
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/\b(url|id)\b/g, (word) => word.toUpperCase())
    .replace(/^./, (first) => first.toUpperCase());
}
