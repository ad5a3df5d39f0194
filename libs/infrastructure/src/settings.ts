import { z } from 'zod';

const MIB = 1024 * 1024;
const positive = (fallback: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> =>
  z.coerce.number().int().min(1).max(max).default(fallback);
const required = z.string({ error: 'is not set' });
const webUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });
const baseUrl = webUrl.overwrite((url) => url.replace(/\/+$/, ''));
const proxyUrl = z
  .string()
  .overwrite((url) => (url.includes('://') ? url : `http://${url}`))
  .pipe(webUrl)
  .optional();
const list = z
  .string()
  .default('')
  .transform((text) => text.split(/[\s,]+/).filter(Boolean));
const folders = z
  .string()
  .default('')
  .transform((text) => text.split(',').flatMap((folder) => folder.trim() || []))
  .pipe(z.array(z.string().startsWith('/', 'must be absolute paths')));
const registryUrl = webUrl.refine(
  (url) => !/^\w+:\/\/[^/]*@|\?/.test(url),
  "must hold no credentials or query, since a package's scripts could read them",
);
const npmRegistry = z
  .string()
  .transform((entry) => ({ scope: /^@[\w.-]+(?==)/.exec(entry)?.[0], url: entry.replace(/^@[\w.-]+=/, '') }))
  .pipe(z.object({ scope: z.string().or(z.undefined()), url: registryUrl }));

const addresses = {
  TOOLGATE_ADMIN_PORT: positive(8080, 65535).describe('The port of the admin API and the console.'),
  TOOLGATE_EDGE_PORT: positive(8081, 65535).describe('The port of the MCP endpoints and of `/v1`.'),
  TOOLGATE_LISTEN_HOST: z
    .string()
    .default('127.0.0.1')
    .describe(
      'The address on which both ports listen. They speak plain HTTP, so put TLS in front before you widen it.',
    ),
  TOOLGATE_ADMIN_URL: baseUrl
    .default('http://127.0.0.1:8080')
    .describe(
      'The URL under which people reach the admin port. Links to invitations and approvals begin with it.',
    ),
  TOOLGATE_EDGE_URL: baseUrl
    .default('http://127.0.0.1:8081')
    .describe('The URL under which clients reach the MCP port, without `/mcp`.'),
  TOOLGATE_ALLOWED_HOSTS: list.describe(
    'The `Host` names that the MCP port serves, besides loopback and the host of `TOOLGATE_EDGE_URL`.',
  ),
  TOOLGATE_ALLOWED_ORIGINS: list
    .pipe(z.array(webUrl))
    .describe(
      'The web origins that may call the MCP port, besides the two URLs above. While `TOOLGATE_EDGE_URL` is on loopback, any loopback origin may.',
    ),
  TOOLGATE_COMPOSIO_URL: baseUrl
    .default('https://backend.composio.dev')
    .describe(
      'Where Toolgate reaches Composio, for the [accounts](../guides/accounts.md) that Composio connects.',
    ),
  TOOLGATE_SLACK_URL: baseUrl
    .default('https://slack.com')
    .describe('The only address to which Toolgate sends the tokens of [Slack](../guides/slack.md).'),
  TOOLGATE_CLIENT_METADATA_URL: z
    .url({ protocol: /^https$/, error: 'must be an https URL' })
    .optional()
    .describe(
      'The public address of `/oauth/client.json` on the MCP port. If it is set, Toolgate prefers that document as its [OAuth client toward servers](../guides/upstream-oauth.md).',
    ),
};

const signIn = {
  TOOLGATE_OAUTH_URL: baseUrl
    .optional()
    .describe(
      "The public URL of the admin port's `/oauth` routes, which is also the issuer of [clients'](client-sign-in.md) tokens. By default it is `TOOLGATE_ADMIN_URL` followed by `/oauth`.",
    ),
  TOOLGATE_ACCESS_TOKEN_SECONDS: positive(900, 86_400).describe("The lifetime of a client's access token."),
  TOOLGATE_REGISTRATIONS_PER_MINUTE: positive(30).describe(
    'How many client registrations and fetches of metadata documents one [sender](configuration.md#senders) may cause.',
  ),
  TOOLGATE_SSO_RECHECK_SECONDS: positive(300, 86_400).describe(
    'How often Toolgate asks the [identity provider](../guides/sso.md) about each person.',
  ),
  TOOLGATE_SSO_MAX_AGE_SECONDS: positive(12 * 3600, 90 * 86_400).describe(
    "How long a person's access lasts without the provider's confirmation. Keep it well above `TOOLGATE_SSO_RECHECK_SECONDS`.",
  ),
  TOOLGATE_SSO_EXCHANGE_ORIGINS: list
    .pipe(z.array(webUrl))
    .describe(
      "The origins, besides the provider's, at which people's tokens may be [exchanged](../guides/token-exchange.md).",
    ),
};

const incoming = {
  TOOLGATE_TRUSTED_PROXIES: z.coerce
    .number()
    .int()
    .min(0)
    .max(10)
    .default(0)
    .describe(
      'How many proxies in front of Toolgate append to `X-Forwarded-For`. That header then names the [sender](configuration.md#senders).',
    ),
  TOOLGATE_ARRIVAL_SECONDS: positive(30, 300).describe(
    'How long the headers of a request may take, and how far its body may fall behind the required pace. A slower request gets a 408.',
  ),
  TOOLGATE_MAX_ANONYMOUS_CONNECTIONS: positive(256).describe(
    'How many connections one sender may have that have shown no valid credential.',
  ),
  TOOLGATE_MAX_IDLE_CONNECTIONS: positive(4096).describe(
    'How many connections one sender may have that have shown a credential and wait for a request or its body.',
  ),
};

const outgoing = {
  TOOLGATE_EGRESS_ALLOW: list.describe(
    'The private destinations that shared servers, imported documents, webhooks and sinks may have. `npm start` adds loopback. See [Egress](configuration.md#egress).',
  ),
  TOOLGATE_EGRESS_ALLOW_PERSONAL: list.describe(
    'The private destinations that personal servers may have. Any member can name these, so give `host:port`.',
  ),
  TOOLGATE_EGRESS_DENY: list.describe(
    'The destinations that are always refused. `npm start` adds its own listeners.',
  ),
  HTTPS_PROXY: proxyUrl.describe(
    'The proxy for `https` destinations. The three proxy settings may also be written in lower case.',
  ),
  HTTP_PROXY: proxyUrl.describe('The proxy for `http` destinations.'),
  NO_PROXY: list.describe('The destinations that are reached without the proxy.'),
};

const limits = {
  TOOLGATE_MAX_REQUEST_BYTES: positive(8 * MIB, 256 * MIB).describe(
    'The size of one request to the MCP port.',
  ),
  TOOLGATE_MAX_PROXY_BODY_BYTES: positive(256 * MIB).describe(
    'The size of a body, in either direction, through the proxy to an [account](../guides/accounts.md).',
  ),
  TOOLGATE_MAX_RESULT_BYTES: positive(32 * MIB, 256 * MIB).describe(
    'The size of one message from a server, and of the definitions in all of its lists together.',
  ),
  TOOLGATE_MEMORY_BUDGET_BYTES: z.coerce
    .number()
    .int()
    .min(64 * MIB)
    .default(512 * MIB)
    .describe(
      'The [memory](configuration.md#memory) that one process may hold for callers and servers. At least 64 MiB.',
    ),
  TOOLGATE_MAX_JSON_DEPTH: positive(128, 1000).describe('How deeply JSON may nest, in either direction.'),
  TOOLGATE_MAX_TOOLS_PER_SERVER: positive(10_000).describe(
    'How many tools one server may have. The same number applies to its prompts, its resources and its templates.',
  ),
  TOOLGATE_MAX_DEFINITION_BYTES: z.coerce
    .number()
    .int()
    .min(MIB / 16)
    .default(MIB / 4)
    .describe(
      'The size of one tool, prompt, resource or template. A larger one is [withheld](admin-api.md#large-catalogues). At least 64 KiB.',
    ),
  TOOLGATE_CALL_TIMEOUT_SECONDS: positive(300, 3600).describe(
    "How long one call may take, including questions to the client. A server's `callTimeoutSeconds` replaces it.",
  ),
  TOOLGATE_DISCOVERY_TIMEOUT_SECONDS: positive(30, 600).describe(
    "How long reading a server's lists of tools, prompts and resources may take.",
  ),
  TOOLGATE_CATALOGUE_FRESH_SECONDS: positive(600, 86_400).describe(
    'The age at which those lists are read again.',
  ),
  TOOLGATE_APPROVAL_HOLD_SECONDS: z.coerce
    .number()
    .int()
    .min(0)
    .max(3600)
    .default(45)
    .describe(
      'How long a request stays open while its call waits for an [approval](../guides/approvals.md), unless a rule or the agent sets another time. Common clients give up at about 60 s.',
    ),
  TOOLGATE_APPROVAL_EXPIRY_SECONDS: positive(3600, 30 * 86_400).describe(
    'How long a reviewed or asynchronous call may wait to start. A rule or an agent can set another time for reviewed calls.',
  ),
  TOOLGATE_MAX_WAITING_CALLS: positive(1000).describe(
    'How many unfinished reviewed or asynchronous calls one caller may have.',
  ),
  TOOLGATE_RATE_LIMIT_PER_SECOND: positive(200).describe(
    'How many requests one key may make, across all replicas, unless its agent has `rateLimitPerSecond`.',
  ),
  TOOLGATE_MAX_CONCURRENT_CALLS: positive(256).describe(
    'How many calls to one server may run on each executor, unless the server has `maxConcurrentCalls`.',
  ),
  TOOLGATE_SESSION_IDLE_SECONDS: positive(1800, 86_400).describe(
    'How long an unused session with a server is kept.',
  ),
  TOOLGATE_MAX_SESSIONS_PER_SERVER: positive(1000).describe(
    'How many sessions each executor keeps with one server. The idle session that was used least recently makes room.',
  ),
  TOOLGATE_MAX_STATE_AGE_SECONDS: positive(60).describe(
    'How long an executor goes on serving calls without hearing from the registry.',
  ),
};

const auditLog = {
  TOOLGATE_AUDIT_STREAM_BYTES: positive(1024 * MIB).describe(
    'The room in NATS for audit records that wait for PostgreSQL. It is read when the stream is created.',
  ),
  TOOLGATE_AUDIT_CHECKPOINT_SECONDS: positive(60, 86_400).describe(
    "How often each workspace's [audit log](../guides/audit.md) is signed.",
  ),
  TOOLGATE_AUDIT_RETENTION_DAYS: z.coerce
    .number()
    .int()
    .min(0)
    .default(0)
    .describe('How long audit records are kept. 0 keeps them for ever.'),
  TOOLGATE_ARGUMENT_RETENTION_DAYS: positive(30, 36_500).describe(
    'How long the arguments and results in the log and in approvals are kept.',
  ),
};

const sandboxes = {
  TOOLGATE_HOSTING: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['on', 'off']))
    .default('off')
    .describe(
      'Whether servers may be [hosted](../guides/hosted.md): `on` or `off`. `npm start` turns it on. The registry and the runner read it, and only the runner reads the rest of this table.',
    ),
  TOOLGATE_HOSTED_DATA: z
    .string()
    .default('/var/lib/toolgate')
    .describe(
      "The folder for the servers' homes, packages and logs, which replicas share. `npm start` uses `hosted` in its home.",
    ),
  TOOLGATE_HOSTED_MOUNTS: folders.describe(
    'The folders that may be mounted. Each may contain `{workspace}`.',
  ),
  TOOLGATE_HOSTED_HIDDEN: folders.describe(
    'The folders that no mount may contain or lie in. `npm start` adds its home.',
  ),
  TOOLGATE_HOSTED_BWRAP: z
    .string()
    .default('bwrap')
    .describe('The path of bubblewrap, or its name on `PATH`.'),
  TOOLGATE_HOSTED_MAX_SANDBOXES: positive(64).describe(
    "How many servers' processes one runner may have. [The sandbox](sandbox.md) says what happens at each limit.",
  ),
  TOOLGATE_HOSTED_IDLE_SECONDS: positive(300, 86_400).describe(
    'How long a process may be silent before it is stopped.',
  ),
  TOOLGATE_HOSTED_MEMORY_BYTES: positive(1024 * MIB).describe('The memory of one sandbox.'),
  TOOLGATE_HOSTED_MAX_PROCESSES: positive(256).describe(
    'How many processes and threads one sandbox may have.',
  ),
  TOOLGATE_HOSTED_MAX_OPEN_FILES: positive(4096).describe('How many files one process may have open.'),
  TOOLGATE_HOSTED_HOME_BYTES: positive(2048 * MIB).describe('The size of one home, or of one installation.'),
  TOOLGATE_HOSTED_TMP_BYTES: positive(256 * MIB).describe(
    "The size of a sandbox's `/tmp`, and of its `/dev/shm`.",
  ),
  TOOLGATE_HOSTED_OUTPUT_BYTES_PER_SECOND: positive(32 * MIB).describe(
    'How much one process may write to stdout.',
  ),
  TOOLGATE_HOSTED_LOG_BYTES_PER_SECOND: positive(16 * 1024).describe(
    'How much one process may add to the log.',
  ),
  TOOLGATE_HOSTED_LOG_BYTES: positive(MIB, 64 * MIB).describe("The size of one server's log."),
  TOOLGATE_HOSTED_KEEP_DAYS: positive(7, 36_500).describe(
    'How long a home is kept after its owner has gone.',
  ),
};

const packages = {
  TOOLGATE_HOSTED_NPM_REGISTRY: list
    .pipe(z.array(npmRegistry))
    .describe(
      'The URL of an npm registry, and any number of `@scope=URL`. None may hold credentials. Without it, npm uses its own default. [Packages](hosted-packages.md) says what `npm start` fills in.',
    ),
  TOOLGATE_HOSTED_PYTHON_INDEX: registryUrl
    .optional()
    .describe('The URL of the Python index, without credentials. Without it, uv uses its own default.'),
  TOOLGATE_HOSTED_PYTHON: folders.describe(
    'The paths of Python interpreters, besides the `python3` on `PATH`.',
  ),
  TOOLGATE_HOSTED_INSTALL_SECONDS: positive(300, 300).describe(
    'How long an installation may take, including the wait for its turn.',
  ),
  TOOLGATE_HOSTED_MAX_INSTALLS: positive(2).describe('How many installations may run at once on one runner.'),
};

const telemetry = {
  TOOLGATE_OPS_PORT: z.coerce
    .number()
    .int()
    .min(1)
    .max(65535)
    .optional()
    .describe('The port for [probes and metrics](../guides/telemetry.md).'),
  OTEL_EXPORTER_OTLP_ENDPOINT: webUrl
    .optional()
    .describe('The base URL of an OpenTelemetry collector. Setting it turns on traces.'),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: webUrl
    .optional()
    .describe('The URL for traces alone. Setting it turns on traces too.'),
  TOOLGATE_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error']))
    .default('info')
    .describe('`debug`, `info`, `warn` or `error`. Logs are JSON lines on standard output.'),
};

const backing = {
  TOOLGATE_NATS_URL: required.describe(
    "`nats://user:password@host:port` or `tls://`, with the service's own NATS user. Separate several servers by commas.",
  ),
  TOOLGATE_NATS_PASSWORD: z
    .string()
    .optional()
    .describe('Replaces the password in that URL, and needs no escaping.'),
  TOOLGATE_NATS_CA_FILE: z.string().optional().describe('The file of a private CA for NATS.'),
  TOOLGATE_NATS_REPLICAS: positive(1, 5).describe(
    'How many replicas the streams and buckets that Toolgate creates have.',
  ),
  TOOLGATE_DATABASE_URL: z
    .string()
    .optional()
    .describe(
      "PostgreSQL, with the service's own role. A role that bypasses row-level security is refused. For a private CA, end the URL in `?sslmode=verify-full&sslrootcert=FILE`, or use `verify-ca`.",
    ),
  TOOLGATE_DATABASE_PASSWORD: z
    .string()
    .optional()
    .describe('Replaces the password in that URL, and needs no escaping.'),
  VAULT_ADDR: baseUrl.describe('The URL of Vault.'),
  VAULT_CACERT: z.string().optional().describe('The file of a private CA for Vault.'),
  VAULT_NAMESPACE: z.string().optional().describe("Vault's namespace, if it has namespaces."),
  TOOLGATE_VAULT_ROLE_ID: z
    .string()
    .optional()
    .describe(
      "The role id of the service's AppRole. It is required unless `TOOLGATE_VAULT_KUBERNETES_ROLE` is set.",
    ),
  TOOLGATE_VAULT_SECRET_ID: z.string().optional().describe('The secret id of that AppRole.'),
  TOOLGATE_VAULT_KUBERNETES_ROLE: z
    .string()
    .optional()
    .describe('The role with which the service logs in to Vault by Kubernetes, in place of an AppRole.'),
  TOOLGATE_VAULT_KUBERNETES_MOUNT: z.string().default('kubernetes').describe('The path of that auth method.'),
  TOOLGATE_VAULT_KUBERNETES_TOKEN_FILE: z
    .string()
    .default('/var/run/secrets/kubernetes.io/serviceaccount/token')
    .describe("The service account's token, which is read at each login."),
  TOOLGATE_BOOTSTRAP_KEY: z
    .string()
    .min(32)
    .optional()
    .describe('The admin key, of at least 32 characters. Only the registry reads it.'),
};

/** The sections of docs/reference/settings.md, which `npm run generate` writes from the descriptions above. */
export const settingGroups = {
  Addresses: addresses,
  'Sign-in': signIn,
  'Incoming connections': incoming,
  'Outgoing connections': outgoing,
  Limits: limits,
  'The audit log': auditLog,
  'Sandboxes of hosted servers': sandboxes,
  'Packages of hosted servers': packages,
  Telemetry: telemetry,
  'What each service is given': backing,
};

/** Every setting of every service. */
export const settingsSchema = z.object({
  ...addresses,
  ...signIn,
  ...incoming,
  ...outgoing,
  ...limits,
  ...auditLog,
  ...sandboxes,
  ...packages,
  ...telemetry,
  ...backing,
});

const completeSettings = settingsSchema.superRefine((settings, context) => {
  if (settings.TOOLGATE_VAULT_KUBERNETES_ROLE) return;
  const message = 'is not set, and neither is TOOLGATE_VAULT_KUBERNETES_ROLE';
  for (const name of ['TOOLGATE_VAULT_ROLE_ID', 'TOOLGATE_VAULT_SECRET_ID'] as const)
    if (!settings[name]) context.addIssue({ code: 'custom', path: [name], message });
});

export type Settings = z.infer<typeof settingsSchema>;
/** The injection token: a class, so that a constructor can ask for settings by type. */
export const Settings = class Settings {} as new () => Settings;

/** The public URL of the registry's `/oauth` routes, which is also the issuer of access tokens. */
export function oauthUrlOf(settings: Settings): string {
  return settings.TOOLGATE_OAUTH_URL ?? `${settings.TOOLGATE_ADMIN_URL}/oauth`;
}

/** A fault in the configuration. Its message is the whole report. */
export class SettingsError extends Error {}

export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(environment).flatMap(([name, value]) =>
    value?.trim() ? [[/^(https?|no)_proxy$/.test(name) ? name.toUpperCase() : name, value.trim()]] : [],
  );
  const parsed = completeSettings.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  throw new SettingsError(
    parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('; '),
  );
}
