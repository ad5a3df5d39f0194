import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request as forward, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type WebSocket, WebSocketServer } from 'ws';
import { type LoopbackServer, serveOnLoopback } from './loopback-server.js';
import type { Loose } from './loose.js';
import { faultOfBlocks } from './slack-blocks.js';
import { until } from './until.js';

const MAX_CONNECTIONS = 10;
const ACKNOWLEDGE_MS = 3000;

export interface SlackMessage {
  channel: string;
  ts: string;
  text: string;
  blocks?: Loose[];
  /** The other fields of the request that posted it. */
  options: Record<string, string>;
}

/** An HTTP status, one of Slack's error codes, no answer at all, or an answer that is lost after the work is done. */
type Trouble = number | { error: string } | 'hang' | 'lose';

const idOf = (prefix: string): string => prefix + randomBytes(5).toString('hex').toUpperCase();

/** One app in one Slack team: the Web API's methods that Toolgate uses, and Socket Mode, as Slack documents them. */
export class SlackMock {
  readonly teamId = idOf('T');
  readonly appId = idOf('A');
  readonly channel = idOf('C');
  /** Those that the app has been invited to. */
  readonly channels = new Set([this.channel]);
  readonly messages: SlackMessage[] = [];
  readonly ephemerals: { user: string; channel: string; blocks: Loose[] }[] = [];
  readonly requests: { method: string; time: number }[] = [];
  readonly sockets = new Set<WebSocket>();
  /** By method, what its next requests meet. A 429 has `Retry-After: 1`. */
  readonly troubles: Record<string, Trouble[]> = {};
  /** Every request is answered with this error. */
  outage?: string;
  botToken = '';
  appToken = '';

  private readonly botId = idOf('B');
  private readonly tickets = new Set<string>();
  private readonly acknowledgements = new Map<string, (payload: Loose) => void>();
  private readonly socketServer = createServer();
  private server!: LoopbackServer;
  private sent = 0;

  static async start(): Promise<SlackMock> {
    const mock = new SlackMock();
    mock.server = await serveOnLoopback((request, response) => void mock.serve(request, response));
    mock.botToken = `xoxb-${mock.server.port}-${idOf('secret')}`;
    mock.appToken = `xapp-1-${mock.appId}-${mock.server.port}-${idOf('secret')}`;
    new WebSocketServer({ server: mock.socketServer }).on('connection', (socket, { url }) =>
      mock.greet(socket, url!),
    );
    await once(mock.socketServer.listen(0, '127.0.0.1').unref(), 'listening');
    return mock;
  }

  /** A stack has one address for Slack, and its tests a mock each. This passes a request on to the mock whose port is in its token. */
  static front(): Promise<LoopbackServer> {
    return serveOnLoopback((request, response) => {
      const { url: path, method, headers } = request;
      const port = /-(\d{4,5})-secret/.exec(headers.authorization ?? '')?.[1];
      if (!port) return void response.end(JSON.stringify({ ok: false, error: 'invalid_auth' }));
      const onward = forward({ host: '127.0.0.1', port, path, method, headers, agent: false }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      request.pipe(onward.on('error', () => response.destroy()));
    });
  }

  /** The body of `PUT /slack`. */
  get settings(): { botToken: string; appToken: string; channel: string } {
    return { botToken: this.botToken, appToken: this.appToken, channel: this.channel };
  }

  get socketHost(): string {
    return `127.0.0.1:${(this.socketServer.address() as AddressInfo).port}`;
  }

  async stop(): Promise<void> {
    this.socketServer.close();
    for (const socket of this.sockets) socket.terminate();
    await this.server.stop();
  }

  /** Asks each connection to make way for a new one, as Slack does every few hours. */
  refreshConnections(): void {
    for (const socket of this.sockets)
      socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
  }

  /** Presses a button of a message as it is given, which may be a copy from before an update. */
  async click(message: SlackMessage, actionId: string, userId: string, teamId = this.teamId): Promise<void> {
    const button = message.blocks
      ?.flatMap(({ elements = [] }) => elements)
      .find((each) => each.action_id === actionId);
    if (!button) throw new Error(`The message has no button "${actionId}".`);
    await this.deliver('interactive', {
      type: 'block_actions',
      api_app_id: this.appId,
      team: { id: this.teamId },
      user: { id: userId, username: 'somebody', team_id: teamId },
      channel: { id: message.channel },
      container: {
        type: 'message',
        message_ts: message.ts,
        channel_id: message.channel,
        is_ephemeral: false,
      },
      actions: [{ ...button, action_ts: `${Date.now() / 1000}` }],
    });
  }

  /** Sends a slash command, and gives the answer that came with its acknowledgement. */
  command(line: string, userId: string, teamId = this.teamId): Promise<Loose> {
    const [command, ...words] = line.split(' ');
    const sender = { team_id: teamId, user_id: userId, channel_id: this.channel, api_app_id: this.appId };
    return this.deliver('slash_commands', { command, text: words.join(' '), ...sender });
  }

  /** Each payload goes to one connection, the next in turn. */
  private async deliver(type: string, payload: object): Promise<Loose> {
    const socket = await until(() => [...this.sockets][this.sent % this.sockets.size]);
    const id = randomUUID();
    this.sent++;
    return new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('The app did not acknowledge in time.')), ACKNOWLEDGE_MS).unref();
      this.acknowledgements.set(id, resolve);
      socket.send(
        JSON.stringify({
          envelope_id: id,
          type,
          payload,
          accepts_response_payload: type === 'slash_commands',
        }),
      );
    });
  }

  private greet(socket: WebSocket, path: string): void {
    socket.on('error', () => undefined);
    if (!this.tickets.delete(path)) return socket.terminate();
    if (this.sockets.size >= MAX_CONNECTIONS)
      return socket.send(JSON.stringify({ type: 'disconnect', reason: 'too_many_websockets' }));
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
    socket.on('message', (data: Buffer) => {
      const { envelope_id: id, payload } = JSON.parse(data.toString()) as Loose;
      this.acknowledgements.get(id)?.(payload);
    });
    socket.send(
      JSON.stringify({
        type: 'hello',
        num_connections: this.sockets.size,
        connection_info: { app_id: this.appId },
      }),
    );
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const method = request.url!.replace('/api/', '');
    const fields = Object.fromEntries(new URLSearchParams(await text(request)));
    this.requests.push({ method, time: Date.now() });
    const trouble = this.outage ? { error: this.outage } : this.troubles[method]?.shift();
    if (trouble === 'hang') return;
    if (typeof trouble === 'number') return void response.writeHead(trouble, { 'retry-after': '1' }).end();
    const token = method === 'apps.connections.open' ? this.appToken : this.botToken;
    const isKnown = request.headers.authorization === `Bearer ${token}`;
    const answer =
      typeof trouble === 'object'
        ? trouble
        : isKnown
          ? this.answer(method, fields)
          : { error: 'invalid_auth' };
    if (trouble === 'lose') return void response.destroy();
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ ok: !('error' in answer), ...answer }));
  }

  private answer(
    method: string,
    { channel = '', text = '', blocks: json, ...options }: Record<string, string>,
  ): object {
    if (method === 'auth.test') return { team: 'Acme', team_id: this.teamId, bot_id: this.botId };
    if (method === 'apps.connections.open') {
      const path = `/link/?ticket=${randomUUID()}`;
      this.tickets.add(path);
      return { url: `ws://${this.socketHost}${path}` };
    }
    if (!this.channels.has(channel)) return { error: 'channel_not_found' };
    const blocks = json ? (JSON.parse(json) as Loose[]) : undefined;
    if (!text && !blocks) return { error: 'no_text' };
    if (blocks && faultOfBlocks(blocks)) return { error: 'invalid_blocks' };
    if (method === 'chat.postEphemeral') {
      this.ephemerals.push({ user: options.user!, channel, blocks: blocks ?? [] });
      return { message_ts: '1.000000' };
    }
    if (method === 'chat.postMessage') {
      const ts = `${Math.floor(Date.now() / 1000)}.${String(this.messages.length).padStart(6, '0')}`;
      this.messages.push({ channel, ts, text, blocks, options });
      return { channel, ts, message: { ts, text, bot_id: this.botId, app_id: this.appId } };
    }
    if (method !== 'chat.update') return { error: 'unknown_method' };
    const message = this.messages.find((each) => each.channel === channel && each.ts === options.ts);
    if (!message) return { error: 'message_not_found' };
    Object.assign(message, { text, blocks });
    return { channel, ts: message.ts, text };
  }
}
