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

/** Every setting of every service. docs/reference/configuration.md describes each. */
export const settingsSchema = z.object({
  TOOLGATE_NATS_URL: required,
  TOOLGATE_NATS_PASSWORD: z.string().optional(),
  TOOLGATE_NATS_CA_FILE: z.string().optional(),
  TOOLGATE_NATS_REPLICAS: positive(1, 5),
  TOOLGATE_DATABASE_URL: z.string().optional(),
  TOOLGATE_DATABASE_PASSWORD: z.string().optional(),
  VAULT_ADDR: baseUrl,
  VAULT_CACERT: z.string().optional(),
  VAULT_NAMESPACE: z.string().optional(),
  TOOLGATE_VAULT_ROLE_ID: z.string().optional(),
  TOOLGATE_VAULT_SECRET_ID: z.string().optional(),
  TOOLGATE_VAULT_KUBERNETES_ROLE: z.string().optional(),
  TOOLGATE_VAULT_KUBERNETES_MOUNT: z.string().default('kubernetes'),
  TOOLGATE_VAULT_KUBERNETES_TOKEN_FILE: z
    .string()
    .default('/var/run/secrets/kubernetes.io/serviceaccount/token'),
  TOOLGATE_BOOTSTRAP_KEY: z.string().min(32).optional(),

  TOOLGATE_LISTEN_HOST: z.string().default('127.0.0.1'),
  TOOLGATE_ADMIN_PORT: positive(8080, 65535),
  TOOLGATE_EDGE_PORT: positive(8081, 65535),
  TOOLGATE_ADMIN_URL: baseUrl.default('http://127.0.0.1:8080'),
  TOOLGATE_EDGE_URL: baseUrl.default('http://127.0.0.1:8081'),
  TOOLGATE_CLIENT_METADATA_URL: z.url({ protocol: /^https$/, error: 'must be an https URL' }).optional(),
  TOOLGATE_OAUTH_URL: baseUrl.optional(),
  TOOLGATE_COMPOSIO_URL: baseUrl.default('https://backend.composio.dev'),
  TOOLGATE_SLACK_URL: baseUrl.default('https://slack.com'),
  TOOLGATE_TRUSTED_PROXIES: z.coerce.number().int().min(0).max(10).default(0),
  TOOLGATE_ARRIVAL_SECONDS: positive(30, 300),
  TOOLGATE_MAX_ANONYMOUS_CONNECTIONS: positive(256),
  TOOLGATE_MAX_IDLE_CONNECTIONS: positive(4096),
  TOOLGATE_ALLOWED_HOSTS: list,
  TOOLGATE_ALLOWED_ORIGINS: list.pipe(z.array(webUrl)),
  TOOLGATE_EGRESS_ALLOW: list,
  TOOLGATE_EGRESS_ALLOW_PERSONAL: list,
  TOOLGATE_EGRESS_DENY: list,
  HTTPS_PROXY: proxyUrl,
  HTTP_PROXY: proxyUrl,
  NO_PROXY: list,
  TOOLGATE_MAX_REQUEST_BYTES: positive(8 * MIB, 256 * MIB),
  TOOLGATE_MAX_RESULT_BYTES: positive(32 * MIB, 256 * MIB),
  TOOLGATE_MAX_PROXY_BODY_BYTES: positive(256 * MIB),
  TOOLGATE_MEMORY_BUDGET_BYTES: z.coerce
    .number()
    .int()
    .min(64 * MIB)
    .default(512 * MIB),
  TOOLGATE_MAX_JSON_DEPTH: positive(128, 1000),
  TOOLGATE_MAX_TOOLS_PER_SERVER: positive(10_000),
  TOOLGATE_MAX_DEFINITION_BYTES: z.coerce
    .number()
    .int()
    .min(MIB / 16)
    .default(MIB / 4),
  TOOLGATE_CALL_TIMEOUT_SECONDS: positive(300, 3600),
  TOOLGATE_DISCOVERY_TIMEOUT_SECONDS: positive(30, 600),
  TOOLGATE_CATALOGUE_FRESH_SECONDS: positive(600, 86_400),
  TOOLGATE_APPROVAL_HOLD_SECONDS: z.coerce.number().int().min(0).max(3600).default(45),
  TOOLGATE_APPROVAL_EXPIRY_SECONDS: positive(3600, 30 * 86_400),
  TOOLGATE_MAX_WAITING_CALLS: positive(1000),
  TOOLGATE_RATE_LIMIT_PER_SECOND: positive(200),
  TOOLGATE_MAX_CONCURRENT_CALLS: positive(256),
  TOOLGATE_SESSION_IDLE_SECONDS: positive(1800, 86_400),
  TOOLGATE_MAX_SESSIONS_PER_SERVER: positive(1000),
  TOOLGATE_MAX_STATE_AGE_SECONDS: positive(60),
  TOOLGATE_AUDIT_STREAM_BYTES: positive(1024 * MIB),

  TOOLGATE_AUDIT_CHECKPOINT_SECONDS: positive(60, 86_400),
  TOOLGATE_AUDIT_RETENTION_DAYS: z.coerce.number().int().min(0).default(0),

  TOOLGATE_ARGUMENT_RETENTION_DAYS: positive(30, 36_500),
  TOOLGATE_ACCESS_TOKEN_SECONDS: positive(900, 86_400),
  TOOLGATE_REGISTRATIONS_PER_MINUTE: positive(30),
  TOOLGATE_SSO_RECHECK_SECONDS: positive(300, 86_400),
  TOOLGATE_SSO_MAX_AGE_SECONDS: positive(12 * 3600, 90 * 86_400),
  TOOLGATE_SSO_EXCHANGE_ORIGINS: list.pipe(z.array(webUrl)),

  TOOLGATE_HOSTING: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['on', 'off']))
    .default('off'),
  TOOLGATE_HOSTED_DATA: z.string().default('/var/lib/toolgate'),
  TOOLGATE_HOSTED_MOUNTS: folders,
  TOOLGATE_HOSTED_HIDDEN: folders,
  TOOLGATE_HOSTED_BWRAP: z.string().default('bwrap'),
  TOOLGATE_HOSTED_MAX_SANDBOXES: positive(64),
  TOOLGATE_HOSTED_IDLE_SECONDS: positive(300, 86_400),
  TOOLGATE_HOSTED_MEMORY_BYTES: positive(1024 * MIB),
  TOOLGATE_HOSTED_MAX_PROCESSES: positive(256),
  TOOLGATE_HOSTED_MAX_OPEN_FILES: positive(4096),
  TOOLGATE_HOSTED_HOME_BYTES: positive(2048 * MIB),
  TOOLGATE_HOSTED_TMP_BYTES: positive(256 * MIB),
  TOOLGATE_HOSTED_OUTPUT_BYTES_PER_SECOND: positive(32 * MIB),
  TOOLGATE_HOSTED_LOG_BYTES_PER_SECOND: positive(16 * 1024),
  TOOLGATE_HOSTED_LOG_BYTES: positive(MIB, 64 * MIB),
  TOOLGATE_HOSTED_KEEP_DAYS: positive(7, 36_500),
  TOOLGATE_HOSTED_NPM_REGISTRY: list.pipe(z.array(npmRegistry)),
  TOOLGATE_HOSTED_PYTHON_INDEX: registryUrl.optional(),
  TOOLGATE_HOSTED_PYTHON: folders,
  TOOLGATE_HOSTED_INSTALL_SECONDS: positive(300, 300),
  TOOLGATE_HOSTED_MAX_INSTALLS: positive(2),

  TOOLGATE_OPS_PORT: z.coerce.number().int().min(1).max(65535).optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: webUrl.optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: webUrl.optional(),
  TOOLGATE_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error']))
    .default('info'),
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
