import { rmSync } from 'node:fs';

export default async function stopSharedStack() {
  await globalThis.sharedStack?.stop();
  await globalThis.slackFront?.stop();
  const claims = process.env.TOOLGATE_TEST_PORT_CLAIMS;
  if (claims) rmSync(claims, { recursive: true });
}
