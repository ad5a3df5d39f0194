import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { CatalogueView } from '#admin/server.schema';
import { parseJson } from '#contracts/json';
import type { Page } from '#contracts/page';
import { CliError } from '../terminal/cli-error.js';
import { type Endpoint, noAnswer, readJson, send } from './http.js';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

const TIMEOUT_MS = 120_000;
/** A hosted server's package may have to be installed first. */
const SERVER_WRITE_MS = 660_000;
const PAGE_SIZE = 1000;

/** Joins the parts of a path so that each stays one segment, whatever a user typed. */
export function route(...segments: string[]): string {
  const unfit = segments.find((segment) => /^\.{0,2}$/.test(segment));
  if (unfit !== undefined) throw new CliError('invalid', `"${unfit}" is not a name.`);
  return segments.map((segment) => `/${encodeURIComponent(segment)}`).join('');
}

export function withQuery(path: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return `${path}?${new URLSearchParams(given as [string, string][]).toString()}`;
}

/** The admin REST API. A path is below the workspace, unless it begins with /api. */
export class AdminApi {
  constructor(
    private readonly endpoint: Endpoint,
    readonly workspace: string,
  ) {}

  get url(): string {
    return this.endpoint.url;
  }

  /** Whether the key that requests are sent with begins like this. */
  hasKey(prefix: string): boolean {
    return this.endpoint.key.startsWith(prefix);
  }

  async request<Answer = unknown>(method: Method, path: string, body?: object): Promise<Answer> {
    return readJson(this.url, await this.open(method, path, body));
  }

  /** For an answer whose numbers must keep every digit. */
  async exactly<Answer>(method: Method, path: string, body?: object): Promise<Answer> {
    return readJson(this.url, await this.open(method, path, body), parseJson);
  }

  discover(label: string): Promise<CatalogueView> {
    return this.request('POST', route('servers', label, 'discover'));
  }

  get<Answer>(path: string, query?: object): Promise<Answer> {
    return this.request('GET', query ? withQuery(path, query) : path);
  }

  async *pages<Each extends Page<unknown>>(
    path: string,
    query: object = {},
    limit = PAGE_SIZE,
  ): AsyncGenerator<Each> {
    let cursor: string | null = null;
    do {
      const page: Each = await this.get(path, { ...query, cursor, limit: Math.min(limit, PAGE_SIZE) });
      yield page;
      cursor = page.nextCursor;
    } while (cursor);
  }

  async *items<Item>(path: string, query?: object, limit?: number): AsyncGenerator<Item> {
    for await (const page of this.pages<Page<Item>>(path, query, limit)) yield* page.items;
  }

  list<Item>(path: string, query?: object): Promise<Item[]> {
    return Array.fromAsync(this.items<Item>(path, query));
  }

  /** The bytes of an answer as they come. One that breaks off is an error, and not a short file. */
  async *download(path: string, onHeaders: (headers: IncomingHttpHeaders) => void): AsyncGenerator<Buffer> {
    const response = await this.open('GET', path);
    if (response.statusCode !== 200) await readJson(this.url, response);
    onHeaders(response.headers);
    try {
      yield* response;
    } catch (error) {
      throw noAnswer(this.url, error);
    }
  }

  private open(method: Method, path: string, body?: object): Promise<IncomingMessage> {
    const timeoutMs = method !== 'GET' && path.startsWith('/servers/') ? SERVER_WRITE_MS : TIMEOUT_MS;
    const whole = path.startsWith('/api/') ? path : `/api/v1${route('workspaces', this.workspace)}${path}`;
    return send(this.endpoint, { method, path: whole, body, timeoutMs });
  }
}
