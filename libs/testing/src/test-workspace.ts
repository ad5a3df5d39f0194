import { randomBytes } from 'node:crypto';
import { sql } from './inspection.js';
import type { Loose } from './loose.js';
import { type Answer, type Credentials, requestJson } from './request-json.js';
import { TestPerson } from './test-person.js';
import { until } from './until.js';
import { sharedStack, type StackInfo } from './test-stack.js';
import { type ClientOptions, WireClient } from './wire-client.js';

/** A workspace of its own for one test, driven through the admin API. */
export class TestWorkspace {
  private agents = 0;
  private people = 0;

  private constructor(
    readonly stack: StackInfo,
    readonly id: string,
  ) {}

  static async create(
    stack = sharedStack(),
    id = `test-${randomBytes(6).toString('hex')}`,
  ): Promise<TestWorkspace> {
    const { status, text } = await requestJson(
      `${stack.adminUrl}/api/v1/workspaces`,
      stack.adminKey,
      'POST',
      { id },
    );
    if (status !== 201) throw new Error(`Could not create a workspace: ${text}`);
    return new TestWorkspace(stack, id);
  }

  /** Shared by all tests, so only for those that need the NATS user that it alone has. */
  static default(): TestWorkspace {
    return new TestWorkspace(sharedStack(), 'default');
  }

  /** `route` is a method and a path below the workspace, as in "POST /servers". */
  request(route: string, body?: unknown, credentials: Credentials = this.stack.adminKey): Promise<Answer> {
    const [method, path = ''] = route.split(' ');
    return requestJson(
      `${this.stack.adminUrl}/api/v1/workspaces/${this.id}${path}`,
      credentials,
      method!,
      body,
    );
  }

  /** The body of an answer that must be a success. */
  async api(route: string, body?: unknown, credentials?: Credentials): Promise<Loose> {
    const answer = await this.request(route, body, credentials);
    if (answer.status >= 300) throw new Error(`${route} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  /** Registers and discovers a server whose calls are allowed, and whose changes accepted, unless the settings say otherwise. */
  async addServer(label: string, url: string, settings: object = {}): Promise<Loose> {
    await this.api('POST /servers', {
      label,
      url,
      defaultEffect: 'allow',
      acceptChanges: 'automatic',
      ...settings,
    });
    return this.api(`POST /servers/${label}/discover`);
  }

  async addAgent(
    servers: string[],
    settings: object = {},
  ): Promise<{ name: string; keyId: string; key: string }> {
    const { name } = await this.api('POST /agents', { name: `agent-${++this.agents}`, servers, ...settings });
    const { id: keyId, key } = await this.api(`POST /agents/${name}/keys`);
    return { name, keyId, key };
  }

  invite(role: string, groups?: string[]): Promise<TestPerson> {
    return TestPerson.invite(this, `person-${++this.people}@${this.id}.example`, { role, groups });
  }

  /** Waits for a pending approval. */
  nextApproval(): Promise<Loose> {
    return until(async () => (await this.api('GET /approvals?status=pending')).items[0]);
  }

  sql(query: string, values?: unknown[]): Promise<Loose[]> {
    return sql(this.stack.internals.databaseUrl, query, values);
  }

  /** For statements that lock a whole table. One that waited for another test's transaction would hold up that test's next. */
  async alterTable(statements: string): Promise<void> {
    await until(() => this.sql(`SET lock_timeout = 100; ${statements}`));
  }

  /** A client whose requests alternate between the edges. */
  connect(key: string, options: ClientOptions & { label?: string } = {}): Promise<WireClient> {
    const path = options.label ? `/mcp/${options.label}` : '/mcp';
    return WireClient.connect(
      this.stack.edgeUrls.map((url) => url + path),
      key,
      options,
    );
  }

  /** The client of a new agent. */
  async client(servers: string[], options: ClientOptions & { label?: string } = {}): Promise<WireClient> {
    return this.connect((await this.addAgent(servers)).key, options);
  }

  /** Oldest first. */
  async audit(query = 'kind=call'): Promise<Loose[]> {
    return (await this.api(`GET /audit?limit=1000&${query}`)).items.reverse();
  }
}
