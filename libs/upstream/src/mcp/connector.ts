import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { PlainHandshake, UpstreamProtocol } from '#contracts/catalogue';
import { ToolgateError } from '#contracts/errors';
import { type JsonObject, objectOf } from '#contracts/json';
import { JsonText } from '#contracts/json-text';
import {
  implementation,
  LATEST_LEGACY_REVISION,
  legacyUpstreamRevisions,
  metaKeys,
  MODERN_REVISION,
  type RpcReply,
} from '#contracts/mcp/protocol';
import { RpcClient } from '#infrastructure/rpc/rpc-client';
import { within } from '#infrastructure/timing';
import { type Credential, requestWith } from '../credentials/credential.js';
import { CookieJar } from '../egress/cookie-jar.js';
import { discard, Egress } from '../egress/egress.js';
import { quote } from '../egress/quote.js';
import { everyCapability, withEnvelope } from './envelope.js';
import { MessageReader } from './message-reader.js';
import { handshakeParams, HandshakeRefused, tryPlainer } from './plain-handshake.js';
import { HttpRejection } from './rejection.js';
import { SseTransport } from './sse-transport.js';
import { StdioTransport } from './stdio-transport.js';
import { StreamableTransport } from './streamable-transport.js';
import { type ClientOwner, type RequestOptions, UpstreamClient } from './upstream-client.js';

/** An open client, and what the upstream said of itself. */
export interface Handshake {
  client: UpstreamClient;
  protocol: UpstreamProtocol;
  serverInfo: JsonObject;
  capabilities: JsonObject;
  instructions?: string;
  /** The size of each of those three that was too large to be read, by its name. */
  unread: [name: string, size: number][];
  namesLegacyRevision?: boolean;
}

type HandshakeOptions = RequestOptions & { meta?: JsonObject };

/** How long a silent stream may delay the fallback to the older handshake. */
const PROBE_PATIENCE_MS = 3000;

/** Opens clients to upstreams. */
@Injectable()
export class Connector {
  /** What each address has needed when it was probed. It is forgotten after a day, so that an upgrade is noticed. */
  private readonly plainHandshakes = new LRUCache<string, PlainHandshake>({ max: 10_000, ttl: 86_400_000 });

  constructor(
    private readonly egress: Egress,
    private readonly reader: MessageReader,
    private readonly rpc: RpcClient,
  ) {}

  /** Has a hosted server's package installed, which can take far longer than a handshake may. */
  async prepare({ launch }: Credential): Promise<void> {
    if (launch) await this.rpc.call('runner.prepare', { server: launch.server });
  }

  /** Finds out what the upstream speaks: 2026 first, then `initialize`, then HTTP+SSE. */
  async probe(owner: ClientOwner, options: RequestOptions): Promise<Handshake> {
    const modern = this.discover(owner, options);
    const first = await within(PROBE_PATIENCE_MS, modern);
    // A 403 may be about this one method.
    if (first instanceof HttpRejection && (first.status === 401 || first.status === 429)) throw first;
    if (first instanceof ToolgateError && first.connect) throw first;
    if (first && !(first instanceof ToolgateError)) return first;
    try {
      const legacy = await this.probeLegacy(owner, options);
      // A program that has both eras may only have been slow to start.
      const late = options.credential.launch && (await within(0, modern));
      if (!late || late instanceof ToolgateError) return legacy;
      void legacy.client.close();
      return late;
    } catch (error) {
      // Silence or a 5xx said nothing of the revision, so a slow or failing 2026 server gets the last word.
      const last = await modern;
      if (last && !(last instanceof ToolgateError)) return last;
      throw last && (error as ToolgateError).code === 'upstream_not_mcp' ? last : error;
    }
  }

  /** A client that needs no handshake: to a 2026 upstream, or to a session that another replica opened. */
  attach(owner: ClientOwner, revision: string, sessionId?: string): UpstreamClient {
    const client = this.clientOver('streamable', owner);
    Object.assign(client.transport, { revision, sessionId });
    return client;
  }

  /** A client with a process of its own, which starts with the first request. */
  spawn(owner: ClientOwner, revision?: string): UpstreamClient {
    const client = this.clientOver('stdio', owner);
    client.transport.revision = revision;
    return client;
  }

  initialize(
    { transport, handshake: known }: Pick<UpstreamProtocol, 'transport' | 'handshake'>,
    capabilities: JsonObject,
    owner: ClientOwner,
    options: HandshakeOptions,
  ): Promise<Handshake> {
    return tryPlainer(known, (plainness) =>
      this.shakeHands({ transport, handshake: plainness }, capabilities, owner, options),
    );
  }

  /** Tries `initialize` on an upstream that has answered as one of 2026. Few of those that have both eras say so. */
  async probeLegacyEra(modern: Handshake, owner: ClientOwner, given: RequestOptions): Promise<Handshake> {
    // A refusal of this says nothing about the grant.
    const options = { ...given, credential: { ...given.credential, onRefused: undefined } };
    if (options.credential.launch) return this.probeLegacy(owner, options);
    if (modern.namesLegacyRevision || (await this.demandsSession(options)))
      return this.probeHandshake('streamable', owner, options);
    // It probably has only 2026, where every request must carry these.
    const headers = { 'mcp-protocol-version': LATEST_LEGACY_REVISION, 'mcp-method': 'initialize' };
    const meta = {
      [metaKeys.protocolVersion]: LATEST_LEGACY_REVISION,
      [metaKeys.clientInfo]: implementation,
      [metaKeys.clientCapabilities]: {},
    };
    return this.probeHandshake('streamable', owner, { ...options, headers, meta });
  }

  /** To a GET, a server of 2026 alone answers 405, and one with sessions that it lacks a session id. */
  private async demandsSession({ credential, signal }: RequestOptions): Promise<boolean> {
    const request = { method: 'GET', headers: { accept: 'text/event-stream' }, signal };
    const response = await requestWith(this.egress, credential, request, new CookieJar());
    discard(response);
    return response.statusCode === 400;
  }

  /** Tries `initialize` with every capability, over one transport. */
  private async probeHandshake(
    transport: UpstreamProtocol['transport'],
    owner: ClientOwner,
    options: HandshakeOptions,
  ): Promise<Handshake> {
    const { tenant, url } = options.credential;
    const address = hash('sha256', `${tenant.join()} ${transport} ${url.href}`);
    const known = this.plainHandshakes.get(address);
    const found = await this.initialize({ transport, handshake: known }, everyCapability, owner, options);
    if (found.protocol.handshake !== known) this.plainHandshakes.set(address, found.protocol.handshake);
    return found;
  }

  private async shakeHands(
    way: Pick<UpstreamProtocol, 'transport' | 'handshake'>,
    capabilities: JsonObject,
    owner: ClientOwner,
    options: HandshakeOptions,
  ): Promise<Handshake> {
    const { transport } = way;
    const client = this.clientOver(transport, owner);
    try {
      const params = { ...handshakeParams(capabilities, way.handshake), _meta: options.meta };
      const { result, error } = await client.request({ method: 'initialize', params }, options);
      if (error) throw new HandshakeRefused(error);
      const revision = result.protocolVersion;
      if (typeof revision !== 'string' || !legacyUpstreamRevisions.includes(revision)) {
        throw new ToolgateError(
          'upstream_not_mcp',
          `It speaks no MCP revision that Toolgate knows${quote(revision)}.`,
        );
      }
      client.transport.revision = revision;
      await client.post({ method: 'notifications/initialized' }, options.credential);
      const stateful = transport !== 'streamable' || client.transport.sessionId !== undefined;
      return handshake(client, { ...way, revision, stateful }, result, result.serverInfo);
    } catch (error) {
      void client.close();
      throw error;
    }
  }

  /** Undefined if the answer shows an older server; an error if it shows nothing either way. */
  private async discover(
    owner: ClientOwner,
    options: RequestOptions,
  ): Promise<Handshake | ToolgateError | undefined> {
    const { launch } = options.credential;
    const client = launch ? this.spawn(owner, MODERN_REVISION) : this.attach(owner, MODERN_REVISION);
    // A late answer may find nobody waiting for it.
    options.signal.addEventListener('abort', () => void client.close());
    try {
      const ask = (): Promise<RpcReply> =>
        client.request(withEnvelope({ method: 'server/discover' }, everyCapability), options);
      const first = await ask();
      // A server that rejects a revision names those that it takes, and the client is to try one of them.
      const { supported } = objectOf(first.error?.data);
      const { result } =
        Array.isArray(supported) && supported.includes(MODERN_REVISION) ? await ask() : first;
      if (!Array.isArray(result?.supportedVersions) || !result.supportedVersions.includes(MODERN_REVISION))
        return void client.close();
      const protocol: UpstreamProtocol = {
        transport: 'stateless',
        revision: MODERN_REVISION,
        stateful: launch !== undefined,
      };
      return {
        ...handshake(client, protocol, result, objectOf(result._meta)[metaKeys.serverInfo]),
        namesLegacyRevision: result.supportedVersions.some((each: string) =>
          legacyUpstreamRevisions.includes(each),
        ),
      };
    } catch (error) {
      void client.close();
      return isWrongProtocol(error) ? undefined : (error as ToolgateError);
    }
  }

  private clientOver(transport: UpstreamProtocol['transport'], owner: ClientOwner): UpstreamClient {
    const { egress, reader, rpc } = this;
    return new UpstreamClient((events) => {
      if (transport === 'stdio') return new StdioTransport(rpc, reader, events);
      return new (transport === 'sse' ? SseTransport : StreamableTransport)(egress, reader, events);
    }, owner);
  }

  private async probeLegacy(owner: ClientOwner, options: RequestOptions): Promise<Handshake> {
    if (options.credential.launch) return this.probeHandshake('stdio', owner, options);
    try {
      return await this.probeHandshake('streamable', owner, options);
    } catch (streamableError) {
      if (!isWrongProtocol(streamableError)) throw streamableError;
      return this.probeHandshake('sse', owner, options).catch((sseError: unknown) => {
        if (!(sseError instanceof HttpRejection && isWrongProtocol(sseError))) throw sseError;
        const { message } = streamableError as ToolgateError;
        const verdict = 'The URL does not look like an MCP endpoint.';
        throw new ToolgateError(
          'upstream_not_mcp',
          message.endsWith(verdict) ? message : `${message} ${verdict}`,
        );
      });
    }
  }
}

export function isWrongProtocol(error: unknown): boolean {
  return (
    error instanceof ToolgateError && (error.code === 'upstream_not_mcp' || error.code === 'upstream_invalid')
  );
}

function handshake(
  client: UpstreamClient,
  protocol: UpstreamProtocol,
  { capabilities, instructions }: JsonObject,
  serverInfo: unknown,
): Handshake {
  return {
    client,
    protocol,
    serverInfo: objectOf(serverInfo),
    capabilities: objectOf(capabilities),
    instructions: typeof instructions === 'string' ? instructions : undefined,
    unread: Object.entries({ serverInfo, capabilities, instructions }).flatMap(([name, value]) =>
      value instanceof JsonText ? [[name, value.bytes.length]] : [],
    ),
  };
}
