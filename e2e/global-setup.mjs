import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort } from '#launcher/system/ports';
import { SlackMock } from '#testing/slack-mock';
import { startTestStack } from '#testing/test-stack';

// A short hold, so that tests see pending answers; and one name of loopback that personal servers may have.
const env = { TOOLGATE_APPROVAL_HOLD_SECONDS: '2', TOOLGATE_EGRESS_ALLOW_PERSONAL: 'localhost' };

export default async function startSharedStack() {
  env.TOOLGATE_HOSTING = 'on';
  // Where the tests of Composio start their mock; below the ports that the system hands out meanwhile.
  env.TOOLGATE_COMPOSIO_URL = `http://127.0.0.1:${await freePort(20_000 + (process.pid % 10_000))}`;
  globalThis.slackFront = await SlackMock.front();
  env.TOOLGATE_SLACK_URL = globalThis.slackFront.origin;
  const stack = await startTestStack({ replicas: { 'mcp-edge': 2, executor: 2 }, env });
  globalThis.sharedStack = stack;
  process.env.TOOLGATE_TEST_STACK = JSON.stringify(stack);
  process.env.TOOLGATE_TEST_PORT_CLAIMS = mkdtempSync(path.join(tmpdir(), 'toolgate-ports-'));
}
