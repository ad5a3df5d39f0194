/** The fields whose label is more than their name with spaces. */
const LABELS: Record<string, string> = {
  acceptChanges: 'New and changed tools',
  apiKey: 'API key',
  approvalExpirySeconds: 'Seconds until an approval expires',
  args: 'Arguments',
  assertIdentity: 'Tell it who calls',
  callTimeoutSeconds: 'Seconds for a call',
  clientAuth: 'The client proves itself by',
  dpop: 'DPoP',
  email: 'Email address',
  env: 'Variables',
  expiresAt: 'Expires',
  grant: 'Whose account',
  holdSeconds: 'Seconds that a caller is held',
  idpClientId: 'Provider’s client ID',
  idpClientSecret: 'Provider’s client secret',
  idpTokenEndpoint: 'Provider’s token endpoint',
  maxConcurrentCalls: 'Calls at once',
  mounts: 'Folders',
  parameters: 'Further parameters',
  rateLimitPerSecond: 'Calls a second',
  sendResource: 'Send the resource parameter',
  sessionMode: 'Upstream sessions',
  since: 'From',
  subjectTokenType: 'Token to exchange',
  tokenForwardingOrigins: 'Origins',
  personalHosts: 'Hosts',
  type: 'Authentication',
  when: 'Condition',
};

/** The API words an invalid request as `path: what is wrong`, with "; " before each further path. */
const FAULT = /(^|; )([a-z][A-Za-z]*(?:\.[\w-]+)*): /g;
/** A host can begin with "auth." too, but has a further dot. */
const NESTED_NAME = /(?<=^| )auth\.([a-z][A-Za-z]*)\b(?![.-]\w)/g;

/** Advice that is worded for programs, and what stands for it in the console. */
const ADVICE: [RegExp, string][] = [
  [/(?<=auth\.dpop) to true/g, ' to “Always”'],
  [/, with auth\.newKey or auth\.privateKey/g, ''],
  [/(?<=Give )clientCertificate/g, 'the certificate'],
  [/(?<=auth\.sendResource) to false/g, ' to off'],
  [/the server's auth\b/g, 'its authentication'],
  [
    /the workspace's tokenForwardingOrigins/g,
    'the origins for people’s own tokens, in the workspace’s settings',
  ],
  [/Give it as a secret: \{.*hold it\./g, 'Choose a kind of secret for it.'],
  [/as a secret in env\b/g, 'as a secret variable'],
  [/\b(give|or) baseUrl\b/g, '$1 a base URL'],
  [/\bgive oauth or apiKey/g, 'give the header for the API key'],
  [/ To go ahead anyway, give force=true\.| \(GET \/[^)]*\)| \(\?force=true\)/g, ''],
];

/** Says "Hosts (entry 1): …" for "hosts.0: …". */
export function withLabels(detail: string): string {
  return inConsoleWords(
    detail.replace(FAULT, (_fault, before: string, path: string) => `${before}${labelOfPath(path)}: `),
  );
}

/** For any message of the API's, such as the reason for a status. */
export function inConsoleWords(message: string): string {
  return ADVICE.reduce((text, [advice, shown]) => text.replace(advice, shown), message).replace(
    NESTED_NAME,
    (_name, field: string) => `“${labelOf(field)}”`,
  );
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
