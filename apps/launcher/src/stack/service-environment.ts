import path from 'node:path';
import { cacheDirectory } from '#bootstrap/paths';
import type { ServiceName } from '#contracts/services';
import { type Hosting, wantsHosting } from './hosting.js';
import type { Servers } from './infrastructure.js';
import { hasDatabase } from '../system/per-service.js';
import { LOOPBACK } from '../system/ports.js';

export interface StackPlan {
  servers: Servers;
  settings: Record<string, string>;
  adminKey: string;
  /** One for each replica. */
  adminPorts: number[];
  edgePorts: number[];
  /** Of each service's first replica, if probes and metrics are wanted. */
  opsPorts: Partial<Record<ServiceName, number>>;
  /** Undefined if the stack has no runner. */
  hosting?: Hosting;
}

/**
 * Caps V8's young generation, which loading a service grows to its limit. Below 16 MiB calls get slower, and the
 * services that no call passes need less. The Dockerfile, the chart and the Compose file have the same sizes.
 */
export function nodeOptionsOf(service: ServiceName): string {
  return `--max-semi-space-size=${service === 'registry' || service === 'discovery' ? 4 : 16}`;
}

const PASSED_ON =
  /^(TOOLGATE_.+|OTEL_.+|VAULT_(ADDR|TOKEN|NAMESPACE|CACERT)|NODE_EXTRA_CA_CERTS|TZ|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy)$/;

/** Settings for the launcher itself, or that only one service may see. */
const WITHHELD = new Set([
  'TOOLGATE_DATABASE_URL',
  'TOOLGATE_DATABASE_PASSWORD',
  'TOOLGATE_VAULT_KUBERNETES_ROLE',
  'TOOLGATE_BOOTSTRAP_KEY',
  'TOOLGATE_ADMIN_PORT',
  'TOOLGATE_EDGE_PORT',
  'TOOLGATE_OPS_PORT',
  'TOOLGATE_RUNNER_OPS_PORT',
  'TOOLGATE_HOME',
  'TOOLGATE_RERUN_BY',
  'VAULT_TOKEN',
  'VAULT_NAMESPACE',
]);

const DEFAULT_PORTS: Record<string, number> = {
  'postgres:': 5432,
  'postgresql:': 5432,
  'nats:': 4222,
  'tls:': 4222,
  'http:': 80,
  'https:': 443,
};

export const loopbackUrl = (port: number | undefined): string => `http://${LOOPBACK}:${port}`;

/** The part of a shell's environment that concerns Toolgate. */
export function userSettings(environment: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(
    Object.entries(environment).filter(
      (entry): entry is [string, string] => PASSED_ON.test(entry[0]) && !!entry[1],
    ),
  );
}

/** The whole environment of one replica: the user's settings, and no secret but its own. */
export function serviceEnvironment(
  service: ServiceName,
  replica: number,
  plan: StackPlan,
): Record<string, string> {
  const adminPort = plan.adminPorts[service === 'registry' ? replica : 0];
  const edgePort = plan.edgePorts[service === 'mcp-edge' ? replica : 0];
  const opsPort = replica === 0 ? plan.opsPorts[service] : undefined;
  return {
    // Most of a service's start is spent compiling its dependencies.
    NODE_COMPILE_CACHE: path.join(cacheDirectory(), 'compiled'),
    NODE_OPTIONS: nodeOptionsOf(service),
    // The same for every replica: tokens name these as their issuer and audience.
    TOOLGATE_ADMIN_URL: loopbackUrl(plan.adminPorts[0]),
    TOOLGATE_EDGE_URL: loopbackUrl(plan.edgePorts[0]),
    ...Object.fromEntries(Object.entries(plan.settings).filter(([name]) => !WITHHELD.has(name))),
    ...proxyExemption(plan),
    ...hostingSettings(service, plan),
    ...serviceSecrets(service, plan.servers, plan.adminKey),
    ...(service === 'registry' && { TOOLGATE_ADMIN_PORT: String(adminPort) }),
    ...(opsPort && { TOOLGATE_OPS_PORT: String(opsPort) }),
    ...(service === 'mcp-edge' && { TOOLGATE_EDGE_PORT: String(edgePort) }),
    ...(['registry', 'discovery', 'executor', 'runner'].includes(service) && egressSettings(plan)),
  };
}

/** How one service reaches the servers, as itself. */
export function serviceSecrets(
  service: ServiceName,
  { database, nats, vault }: Servers,
  adminKey: string,
): Record<string, string> {
  return {
    TOOLGATE_NATS_URL: nats.services[service],
    VAULT_ADDR: vault.address,
    ...(vault.namespace && { VAULT_NAMESPACE: vault.namespace }),
    TOOLGATE_VAULT_ROLE_ID: vault.logins[service]!.roleId,
    TOOLGATE_VAULT_SECRET_ID: vault.logins[service]!.secretId,
    ...(hasDatabase(service) && { TOOLGATE_DATABASE_URL: database.roleUrls[service] }),
    ...(service === 'registry' && { TOOLGATE_BOOTSTRAP_KEY: adminKey }),
  };
}

function hostingSettings(service: ServiceName, { hosting, settings }: StackPlan): Record<string, string> {
  if (!hosting) return wantsHosting(settings) ? { TOOLGATE_HOSTING: 'off' } : {};
  return {
    TOOLGATE_HOSTED_DATA: hosting.dataDirectory,
    TOOLGATE_HOSTED_HIDDEN: commaList(hosting.home, settings.TOOLGATE_HOSTED_HIDDEN),
    ...(service === 'runner' && { TOOLGATE_HOSTED_BWRAP: hosting.bubblewrap, PATH: hosting.path }),
  };
}

function egressSettings({
  servers,
  settings,
  adminPorts,
  edgePorts,
  opsPorts,
}: StackPlan): Record<string, string> {
  const ownListeners = [
    ...[...adminPorts, ...edgePorts, ...Object.values(opsPorts)].map(loopbackUrl),
    servers.database.adminUrl,
    ...servers.nats.admin.split(','),
    servers.vault.address,
  ];
  return {
    TOOLGATE_EGRESS_ALLOW: commaList('127.0.0.0/8', '::1/128', settings.TOOLGATE_EGRESS_ALLOW),
    TOOLGATE_EGRESS_DENY: commaList(...ownListeners.map(hostAndPort), settings.TOOLGATE_EGRESS_DENY),
  };
}

/** The local Vault speaks plain HTTP, so a proxy would see every credential, and could not reach it anyway. */
function proxyExemption({ servers, settings }: StackPlan): Record<string, string> {
  const usesProxy = Object.keys(settings).some((name) => /^(http|all)_proxy$/i.test(name));
  const exempt = settings.no_proxy ?? settings.NO_PROXY;
  if (!usesProxy || exempt === '*' || new URL(servers.vault.address).hostname !== LOOPBACK) return {};
  const list = commaList(exempt, hostAndPort(servers.vault.address));
  return { NO_PROXY: list, no_proxy: list };
}

function hostAndPort(address: string): string {
  const { hostname, port, protocol } = new URL(address);
  return `${hostname}:${port || DEFAULT_PORTS[protocol]}`;
}

function commaList(...entries: (string | undefined)[]): string {
  return entries.filter(Boolean).join(',');
}
