import path from 'node:path';
import { packageRoot } from '#bootstrap/paths';
import { coreServiceNames, type ServiceName, serviceNames } from '#contracts/services';
import { type InfrastructureOptions, type StackContext, startInHome } from '../home/stack-context.js';
import type { ManagedProcess } from '../processes/managed-process.js';
import { recordOf } from '../system/per-service.js';
import { claimPort, freePort } from '../system/ports.js';
import { provideHosting, wantsHosting } from './hosting.js';
import { provideServers } from './infrastructure.js';
import { loopbackUrl, serviceEnvironment, type StackPlan } from './service-environment.js';

export interface StackOptions extends InfrastructureOptions {
  /** Omitted: a free port. Further replicas always get free ports. */
  adminPort?: number;
  edgePort?: number;
  /** Serve probes and metrics on free ports. With the setting TOOLGATE_OPS_PORT, on that port and the four after it. */
  opsPorts?: boolean;
  /** Default: one of each. */
  replicas?: Partial<Record<ServiceName, number>>;
  /** For a test that gives a replica a way of its own to the servers. */
  adjustEnvironment?(name: ServiceName, index: number, env: Record<string, string>): Record<string, string>;
}

/** What only tests and operators need. Plain JSON. */
interface StackInternals {
  /** The administrator's. */
  databaseUrl: string;
  /** Of a user with all rights. */
  natsUrl: string;
  vaultAddress: string;
  vaultToken: string;
  logDirectory: string;
  /** Of the first replica of each service that the stack has. */
  serviceEnv: Record<ServiceName, Record<string, string>>;
}

export interface Infrastructure {
  /** The runner is among them if TOOLGATE_HOSTING is on and a sandbox works. */
  services: readonly ServiceName[];
  adminUrl: string;
  adminUrls: string[];
  edgeUrl: string;
  edgeUrls: string[];
  /** The platform user of the workspace `default`. */
  natsUrl: string;
  adminKey: string;
  internals: StackInternals;
  stop(): Promise<void>;
}

export interface Stack extends Infrastructure {
  stopService(name: ServiceName, index?: number, signal?: NodeJS.Signals): Promise<void>;
  startService(name: ServiceName, index?: number): Promise<void>;
  /** Undefined while that replica is not running. */
  pidOf(name: ServiceName, index?: number): number | undefined;
  /** Undefined if it is in a container, or is not the stack's own. */
  server(name: 'postgres' | 'nats' | 'vault'): ManagedProcess | undefined;
}

/** Postgres, NATS and Vault, provisioned, with the environment that each service would be given. */
export function startInfrastructure(options: StackOptions): Promise<Infrastructure> {
  return startInHome(options, async (context) => describe(await prepare(options, context), context));
}

/** The infrastructure and the services. Resolves when all of them serve. */
export function startStack(options: StackOptions): Promise<Stack> {
  return startInHome(options, async (context) => {
    const plan = await prepare(options, context);
    const environmentOf = (name: ServiceName, index: number): Record<string, string> => {
      const env = serviceEnvironment(name, index, plan);
      return options.adjustEnvironment?.(name, index, env) ?? env;
    };
    const services = servicesOf(plan);
    const replicas = recordOf(services, (name) =>
      Array.from({ length: options.replicas?.[name] ?? 1 }, (_, index) =>
        addReplica(name, index, environmentOf(name, index), context),
      ),
    );
    context.onProgress(`Starting ${services.join(', ')}`);
    await Promise.all(Object.values(replicas).flatMap((group) => group.map((replica) => replica.start())));

    const replica = (name: ServiceName, index = 0): ManagedProcess => {
      const found = services.includes(name) && replicas[name][index];
      if (!found) throw new RangeError(`This stack has no replica ${index} of ${name}`);
      return found;
    };
    return {
      ...describe(plan, context),
      stopService: (name, index, signal) => replica(name, index).stop(signal),
      startService: (name, index) => replica(name, index).start(),
      pidOf: (name, index) => replica(name, index).pid,
      server: (name) => context.supervisor.named(name),
    };
  });
}

async function prepare(options: StackOptions, context: StackContext): Promise<StackPlan> {
  // Before anything slow, so that a taken port is reported at once.
  const adminPort = await claimPort(options.adminPort, 'TOOLGATE_ADMIN_PORT');
  const edgePort = await claimPort(options.edgePort, 'TOOLGATE_EDGE_PORT');
  const opsPorts = await claimOpsPorts(options);
  const [servers, hosting] = await Promise.all([
    provideServers(context),
    wantsHosting(context.settings) ? provideHosting(context) : undefined,
  ]);
  const furtherPorts = (name: ServiceName): Promise<number[]> =>
    Promise.all(Array.from({ length: (options.replicas?.[name] ?? 1) - 1 }, () => freePort()));
  return {
    servers,
    opsPorts,
    hosting,
    settings: context.settings,
    adminKey: context.state.values.adminKey,
    adminPorts: [adminPort, ...(await furtherPorts('registry'))],
    edgePorts: [edgePort, ...(await furtherPorts('mcp-edge'))],
  };
}

async function claimOpsPorts({ opsPorts, env = {} }: StackOptions): Promise<StackPlan['opsPorts']> {
  const first = Number(env.TOOLGATE_OPS_PORT ?? 0);
  const ports: StackPlan['opsPorts'] = {};
  if (first || opsPorts)
    for (const [index, name] of coreServiceNames.entries())
      ports[name] = await claimPort(first && first + index, 'TOOLGATE_OPS_PORT');
  // Not the next in the row, which may be another home's first.
  const ofRunner = Number(env.TOOLGATE_RUNNER_OPS_PORT ?? 0);
  if (wantsHosting(env) && (ofRunner || opsPorts))
    ports.runner = await claimPort(ofRunner, 'TOOLGATE_RUNNER_OPS_PORT');
  return ports;
}

function servicesOf({ hosting }: StackPlan): readonly ServiceName[] {
  return hosting ? serviceNames : coreServiceNames;
}

function addReplica(
  name: ServiceName,
  index: number,
  env: Record<string, string>,
  context: StackContext,
): ManagedProcess {
  return context.supervisor.add({
    name: index === 0 ? name : `${name}-${index}`,
    tier: 'service',
    command: process.execPath,
    args: [path.join(packageRoot, 'dist/services', name, 'src/main.js')],
    env,
  });
}

function describe(plan: StackPlan, context: StackContext): Infrastructure {
  const { database, nats, vault } = plan.servers;
  return {
    services: servicesOf(plan),
    adminUrl: loopbackUrl(plan.adminPorts[0]),
    adminUrls: plan.adminPorts.map(loopbackUrl),
    edgeUrl: loopbackUrl(plan.edgePorts[0]),
    edgeUrls: plan.edgePorts.map(loopbackUrl),
    natsUrl: nats.platform,
    adminKey: plan.adminKey,
    internals: {
      databaseUrl: database.adminUrl,
      natsUrl: nats.admin,
      vaultAddress: vault.address,
      vaultToken: vault.token,
      logDirectory: context.logDirectory,
      serviceEnv: recordOf(servicesOf(plan), (name) => serviceEnvironment(name, 0, plan)),
    },
    stop: context.stop,
  };
}
