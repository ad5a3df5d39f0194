import { expandHosts, type HostAndPort, isAllowedHost, isWildcard } from '#contracts/allowed-hosts';
import { ToolgateError } from '#contracts/errors';
import {
  type HostedSecret,
  hostedSecretPath,
  hostedSecretSchema,
  type HostedServer,
} from '#contracts/hosted';
import type { Settings } from '#infrastructure/settings';
import { SingleFlight } from '#infrastructure/timing';
import type { Vault } from '#infrastructure/vault/vault';
import { maskedFormsOf } from '#upstream/credentials/hosted-credential';
import { type Dialler, GuardedConnector, systemResolver } from '#upstream/egress/guarded-connector';
import type { ReportService } from '../reports/report.service.js';
import type { Network } from '../sandbox/sandbox-plan.js';
import { certify } from './certificates.js';
import type { KeptSecret } from './injection.js';
import { oneAtATime, Outlet } from './outlet.js';
import { placeholderFor } from './placeholder.js';
import { RefusedHosts } from './refused-hosts.js';
import { SandboxProxy } from './sandbox-proxy.js';
import { type Surroundings, surroundingsFor } from './surroundings.js';

/** Makes the network of each sandbox. */
export class ProxyService {
  private readonly reads = new SingleFlight<HostedSecret>();

  constructor(
    private readonly settings: Settings,
    private readonly vault: Vault,
    private readonly reports: ReportService,
    private readonly resolver = systemResolver,
    private readonly dial?: Dialler,
  ) {}

  /** `secrets` are the forms to mask in what the program logs. */
  async networkFor(server: HostedServer): Promise<Network & { secrets: string[] }> {
    const { env, kept, hosts, values } = await this.secretsOf(server);
    const allowed = [...expandHosts(server.program.allowedHosts), ...hosts];
    const intercepted = kept.flatMap((secret) => secret.hosts.map(({ host }) => host));
    const certificates = intercepted.length > 0 ? await certify(intercepted) : undefined;

    const refused = new RefusedHosts(maskedFormsOf(values.exposed), (host, reason) =>
      this.reports.noteRefusedHost(server, host, reason),
    );
    const connector = new GuardedConnector(this.settings, false, oneAtATime(this.resolver), this.dial);
    const outlet = new Outlet(this.settings, {
      admit: (destination) => {
        if (isAllowedHost(allowed, destination)) return connector;
        const error = refusal(destination, 'it is not among the allowedHosts of this server');
        refused.note(destination, error.message);
        throw error;
      },
      onGuardRefusal: (destination, error) => {
        refused.note(destination, error.message);
        return error;
      },
    });
    const proxy = new SandboxProxy(outlet, kept, certificates);
    const network = networkOf(proxy, surroundingsFor(allowed, certificates?.authority));
    return { ...network, env: { ...network.env, ...env }, secrets: maskedFormsOf(values.all) };
  }

  /**
   * A package's install script chooses where it goes, so what the operator has opened for servers stays closed.
   * `registries` are the operator's. Those in `named` are an admin's, and must pass the guard as a server's URL does.
   */
  networkForInstall(registries: URL[], named: URL[] = []): Network {
    const entryOf = ({ hostname, port, protocol }: URL): string =>
      `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`;
    const entries = registries.map(entryOf);
    const allowedIfGuarded = expandHosts(named.map(entryOf));
    const allowed = expandHosts(entries);
    const settings = { ...this.settings, TOOLGATE_EGRESS_ALLOW: entries, TOOLGATE_EGRESS_ALLOW_PERSONAL: [] };
    const resolver = oneAtATime(this.resolver);
    const toRegistry = new GuardedConnector(settings, false, resolver, this.dial);
    const toNamed = new GuardedConnector(this.settings, false, resolver, this.dial);
    const toPublic = new GuardedConnector(settings, true, resolver, this.dial);

    // It is not among the server's refused hosts, since neither allowing it nor a setting would help.
    const refuse = (destination: HostAndPort): ToolgateError =>
      refusal(destination, 'an install reaches only its registry, and ports 80 and 443 of public addresses');
    const outlet = new Outlet(this.settings, {
      admit: (destination) => {
        if (isAllowedHost(allowed, destination)) return toRegistry;
        if (isAllowedHost(allowedIfGuarded, destination)) return toNamed;
        if (destination.port === 80 || destination.port === 443) return toPublic;
        throw refuse(destination);
      },
      onGuardRefusal: (destination, error) =>
        isAllowedHost(allowedIfGuarded, destination) ? error : refuse(destination),
    });
    return networkOf(new SandboxProxy(outlet), surroundingsFor(allowed));
  }

  /** The use that Vault holds decides, whatever the server's record says. */
  private async secretsOf({ workspace, id, program }: HostedServer): Promise<Secrets> {
    const secrets: Secrets = { env: {}, kept: [], hosts: [], values: { all: [], exposed: [] } };
    for (const [variable, { secretId }] of Object.entries(program.secrets)) {
      const read = this.readerOf(hostedSecretPath(workspace, secretId));
      const { value, expose, hosts: entries } = await read();
      const hosts = expandHosts(entries.filter((entry) => !isWildcard(entry)));
      const placeholder = placeholderFor(`${id}/${variable}`, value.trim());
      secrets.env[variable] = expose ? value : placeholder;
      secrets.hosts.push(...hosts);
      secrets.values.all.push(value);
      if (expose) secrets.values.exposed.push(value);
      else secrets.kept.push({ variable, placeholder, hosts, read });
    }
    return secrets;
  }

  /** Requests that come together share a read. Nothing is kept, so a sealed Vault stops the next one. */
  private readerOf(path: string): () => Promise<HostedSecret> {
    return () => this.reads.run(path, async () => hostedSecretSchema.parse(await this.vault.read(path)));
  }
}

interface Secrets {
  env: Record<string, string>;
  kept: KeptSecret[];
  hosts: HostAndPort[];
  values: { all: string[]; exposed: string[] };
}

function networkOf(proxy: SandboxProxy, { env, files, endpoints }: Surroundings): Network {
  return {
    env,
    files,
    endpoints: endpoints.map(({ host, port }) => ({ host, port })),
    accept: (socket, { host, port }) =>
      proxy.accept(socket, endpoints.find((each) => each.host === host && each.port === port)?.destination),
    close: () => proxy.close(),
  };
}

function refusal({ host, port }: HostAndPort, reason: string): ToolgateError {
  return new ToolgateError('host_not_allowed', `Toolgate does not connect to ${host}:${port}: ${reason}.`);
}
