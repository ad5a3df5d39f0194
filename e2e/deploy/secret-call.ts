import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { until } from '#testing/until';
import type { ContainerHost } from './container-host.js';

const TOKEN = 'a-token-that-only-vault-holds';

/** A server with a credential. A call of it takes every service but the runner, PostgreSQL, NATS and Vault. */
export async function registerSecretServer(host: ContainerHost, adminKey: string) {
  const upstream = await ScriptedUpstream.start();
  const workspace = await TestWorkspace.create({
    adminUrl: host.url(8080),
    edgeUrls: [host.url(8081)],
    adminKey,
  });
  await workspace.addServer('guarded', upstream.url, { auth: { type: 'bearer', token: TOKEN } });
  const { key } = await workspace.addAgent(['guarded']);
  return {
    stop: () => upstream.stop(),
    async expectAuditedCall(): Promise<void> {
      const before = (await workspace.audit()).length;
      const client = await workspace.connect(key);
      expect(await client.text('guarded__echo', { message: 'hello' })).toBe('echo: hello');
      expect(upstream.requests().at(-1).headers.authorization).toBe(`Bearer ${TOKEN}`);
      await until(async () => (await workspace.audit()).length > before);
    },
  };
}
