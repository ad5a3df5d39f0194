import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import nodeVault from 'node-vault';
import { Agent, request } from 'undici';
import { ToolgateError } from '#contracts/errors';
import { Settings } from '../settings.js';
import { counter } from '../telemetry/metrics.js';
import { traced } from '../telemetry/tracing.js';
import { SingleFlight } from '../timing.js';
import { askActiveNode, type VaultAnswer, VaultClusterError } from './active-node.js';
import { loginRequest } from './vault-login.js';

const MOUNT = 'toolgate';
const TRANSIT_MOUNT = 'toolgate-transit';
const TIMEOUT_MS = 5000;
const MAX_UPDATE_ATTEMPTS = 20;

interface VaultRequest {
  method: string;
  uri: string;
  headers: Record<string, string>;
  json?: object;
}

/** Holds the status or the network's code alone: Vault's client puts the token and the request body in its own errors. */
class VaultError extends ToolgateError {
  constructor(
    readonly status: number | undefined,
    networkCode?: string,
  ) {
    const reasons: Record<number, string> = {
      403: "refused this service's role",
      404: 'does not hold the secret',
      503: 'is sealed or not ready',
    };
    const unreachable = `cannot be reached${networkCode ? ` (${networkCode})` : ''}`;
    super('unavailable', `Vault ${status ? (reasons[status] ?? `answered ${status}`) : unreachable}.`);
  }
}

/** Whether Vault is up, and has turned down this very request. */
export function isRefusedByVault(error: unknown): boolean {
  return error instanceof VaultError && [400, 403, 404].includes(error.status!);
}

/** This service's access to Toolgate's KV version 2 and transit mounts, through its own role. */
@Injectable()
export class Vault implements OnApplicationShutdown {
  private readonly agent: Agent;
  private readonly client: nodeVault.client;
  private readonly logins = new SingleFlight<void>();
  private tokenGoodUntil = 0;

  constructor(private readonly settings: Settings) {
    const { VAULT_ADDR: endpoint, VAULT_NAMESPACE: namespace, VAULT_CACERT: caFile } = settings;
    this.agent = new Agent({
      connect: { timeout: TIMEOUT_MS, ca: caFile && readFileSync(caFile) },
      headersTimeout: TIMEOUT_MS,
      bodyTimeout: TIMEOUT_MS,
    });
    // node-vault's default transport is several times slower, and would send the token through HTTP_PROXY.
    const transport = { defaults: () => (options: VaultRequest) => this.send(options) };
    this.client = nodeVault({ endpoint, namespace, 'request-promise': transport });
  }

  async read(path: string): Promise<unknown> {
    const answer = await this.authenticated(() => this.client.read(`${MOUNT}/data/${path}`));
    return (answer as { data: { data: unknown } }).data.data;
  }

  /** For a secret that need not exist, and that only Toolgate's own code writes. */
  find<Secret>(path: string): Promise<Secret | undefined> {
    return (this.read(path) as Promise<Secret>).catch((error: VaultError) => {
      if (error.status !== 404) throw error;
      return undefined;
    });
  }

  async write(path: string, data: object): Promise<void> {
    await this.authenticated(() => this.client.write(`${MOUNT}/data/${path}`, { data }));
  }

  /** Fails if the path already holds a secret. */
  async create(path: string, data: object): Promise<void> {
    await this.authenticated(() => this.client.write(`${MOUNT}/data/${path}`, { data, options: { cas: 0 } }));
  }

  /** Writes what `change` makes of the secret, if anything. If another replica writes first, it starts again. */
  async update<Secret extends object>(
    path: string,
    change: (stored?: Secret) => Promise<Secret | undefined>,
  ): Promise<Secret> {
    const place = `${MOUNT}/data/${path}`;
    for (let attempt = 1; ; attempt++) {
      const answer = await this.authenticated(() => this.client.read(place)).catch((error: VaultError) => {
        if (error.status !== 404) throw error;
      });
      const stored = (answer as { data: { data: Secret; metadata: { version: number } } } | undefined)?.data;
      const data = await change(stored?.data);
      if (!data) return stored!.data;
      try {
        const options = { cas: stored?.metadata.version ?? 0 };
        await this.authenticated(() => this.client.write(place, { data, options }));
        return data;
      } catch (error) {
        if ((error as VaultError).status !== 400 || attempt === MAX_UPDATE_ATTEMPTS) throw error;
      }
    }
  }

  /** Resolves to false if this service's role may not. */
  rotateTransitKey(key: string): Promise<boolean> {
    return this.authenticated(() => this.client.write(`${TRANSIT_MOUNT}/keys/${key}/rotate`, {})).then(
      () => true,
      (error: VaultError) => (error.status === 403 ? false : Promise.reject(error)),
    );
  }

  /** Removes every version for good. */
  async destroy(path: string): Promise<void> {
    await this.authenticated(() => this.client.delete(`${MOUNT}/metadata/${path}`));
  }

  /** A random key that the replicas of one service share. The first to ask creates it. */
  async serviceKey(service: string, name: string): Promise<Buffer> {
    const path = `services/${service}/${name}`;
    const stored = await this.read(path).catch(async (error: VaultError) => {
      if (error.status !== 404) throw error;
      // If another replica is faster, this write fails and the read finds that replica's key.
      await this.create(path, { key: randomBytes(32).toString('base64') }).catch(() => undefined);
      return this.read(path);
    });
    return Buffer.from((stored as { key: string }).key, 'base64');
  }

  async sign(key: string, text: string): Promise<string> {
    const input = Buffer.from(text).toString('base64');
    const answer = await this.authenticated(() =>
      this.client.write(`${TRANSIT_MOUNT}/sign/${key}`, { input }),
    );
    return (answer as { data: { signature: string } }).data.signature;
  }

  /** Any other request to the transit mount. Resolves to the answer's data. */
  async transit<Data>(verb: 'read' | 'write' | 'delete', path: string, body: object = {}): Promise<Data> {
    const answer = await this.authenticated(() => this.client[verb](`${TRANSIT_MOUNT}/${path}`, body));
    return (answer as { data: Data } | undefined)?.data as Data;
  }

  /** Of each version of a transit key, in base64. */
  async publicKeys(key: string): Promise<string[]> {
    const answer = await this.authenticated(() => this.client.read(`${TRANSIT_MOUNT}/keys/${key}`));
    const { keys } = (answer as { data: { keys: Record<string, { public_key: string }> } }).data;
    return Object.values(keys).map((version) => version.public_key);
  }

  onApplicationShutdown(): Promise<void> {
    return this.agent.destroy();
  }

  private async authenticated(operation: () => Promise<unknown>): Promise<unknown> {
    if (Date.now() >= this.tokenGoodUntil) await this.logIn();
    try {
      return await sanitised(operation);
    } catch (error) {
      if ((error as VaultError).status !== 403) throw error;
      // The token may have been revoked before its time.
      await this.logIn();
      return sanitised(operation);
    }
  }

  /** Logs in again instead of renewing: a renewed token still dies at its maximum lifetime. */
  private logIn(): Promise<void> {
    return this.logins.run('', async () => {
      const { path, body } = await loginRequest(this.settings);
      const answer = await sanitised(() => this.client.write(path, body));
      const { auth } = answer as { auth: { client_token: string; lease_duration: number } };
      this.client.token = auth.client_token;
      this.tokenGoodUntil = Date.now() + (auth.lease_duration || Infinity) * 1000 * (2 / 3);
    });
  }

  private async send({ method, uri, headers, json }: VaultRequest): Promise<object> {
    const send = async (url: URL, further: object): Promise<VaultAnswer> => {
      const response = await request(url, {
        method,
        headers: { ...headers, ...further },
        body: json && JSON.stringify(json),
        dispatcher: this.agent,
      });
      const location = response.headers.location?.toString();
      return { status: response.statusCode, location, text: await response.body.text() };
    };
    const { status, text } = await askActiveNode(new URL(uri), send, TIMEOUT_MS);
    const body: unknown = status === 200 ? JSON.parse(text) : undefined;
    return { statusCode: status, body, request: { path: '' } };
  }
}

const countRequest = counter('toolgate_vault_requests');

async function sanitised(operation: () => Promise<unknown>): Promise<unknown> {
  try {
    const answer = await traced(() => ({ name: 'vault', kind: SpanKind.CLIENT }), operation);
    countRequest({ result: 'ok' });
    return answer;
  } catch (error) {
    const status = (error as { response?: { statusCode: number } }).response?.statusCode;
    countRequest({ result: status === 404 ? 'ok' : 'failed' });
    if (error instanceof VaultClusterError) throw new ToolgateError('unavailable', `${error.message}.`);
    throw new VaultError(status, (error as NodeJS.ErrnoException).code);
  }
}
