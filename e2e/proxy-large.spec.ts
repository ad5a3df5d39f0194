import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { ProviderMock } from '#testing/provider-mock';
import { startTestStack } from '#testing/test-stack';
import { TestWorkspace } from '#testing/test-workspace';

const MIB = 2 ** 20;
const block = randomBytes(MIB);
let stack;

// Of its own, so that no other test's work is counted.
beforeAll(async () => (stack = await startTestStack()), 120_000);
afterAll(() => stack.stop());

function* content(hash) {
  for (let index = 0; index < 200; index++) {
    const chunk = Buffer.from(block);
    chunk.writeUInt32BE(index);
    hash.update(chunk);
    yield chunk;
  }
}

/** Stalls once: without back-pressure, all that was sent meanwhile would pile up in a service. */
async function digestSlowly(stream) {
  const hash = createHash('sha256');
  await delay(1500);
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest('hex');
}

const memory = (field) =>
  stack.services.map(
    (name) =>
      Number(
        new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${stack.pidOf(name)}/status`, 'utf8'))[1],
      ) / 1024,
  );

// Only Linux keeps a process's peak memory.
const onLinux = process.platform === 'linux' ? test : test.skip;

onLinux(
  '200 MiB go up and come down with the same checksum, and no service grows by 100 MiB',
  async () => {
    const [workspace, api] = [await TestWorkspace.create(stack), await ProviderMock.start()];
    const drive = await api.addAccount(workspace, 'google-drive');
    const [up, down] = [createHash('sha256'), createHash('sha256')];
    api.streaming = async (request, response) =>
      request.method === 'GET'
        ? pipeline(content(down), response)
        : response.end(await digestSlowly(request));
    const before = memory('VmRSS');

    const upload = drive.open('POST /upload/drive/v3/files?uploadType=media', {
      'content-type': 'application/zip',
    });
    await pipeline(content(up), upload.request);
    expect(String(await (await upload.response).toArray())).toBe(up.digest('hex'));
    const download = drive.open('GET /drive/v3/files/1?alt=media');
    download.request.end();
    expect(await digestSlowly(await download.response)).toBe(down.digest('hex'));

    const growth = memory('VmHWM').map((peak, index) => [
      stack.services[index],
      Math.round(peak - before[index]),
    ]);
    expect(growth.filter(([, mebibytes]) => mebibytes > 100)).toEqual([]);
  },
  120_000,
);
