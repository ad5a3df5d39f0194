import { setImmediate } from 'node:timers/promises';
import { decodeFrame } from '#contracts/rpc/frame';
import { RpcStream, WINDOW_BYTES } from '#contracts/rpc/stream';
import { StdioTransport } from './stdio-transport.js';

/** A transport whose program has started, and reads nothing until the test does. */
function toDeafProgram() {
  const wireTo = (peer) => ({
    publish: (_subject, frame) => queueMicrotask(() => peer().onFrame(decodeFrame(frame), 'peer')),
    release: () => undefined,
  });
  const [executor, runner] = [() => runner, () => executor].map(
    (peer) => new RpcStream(wireTo(peer), 'peer'),
  );
  void runner.send({ type: 'started' });
  const reader = { readLines: () => new Promise(() => undefined) };
  const transport = new StdioTransport({ open: () => executor }, reader, {});
  const send = (signal, beforeSend) =>
    transport.send(
      { params: 'x'.repeat(2 * WINDOW_BYTES) },
      { credential: {}, signal, beforeSend, awaiting: {} },
    );
  return { transport, runner, send };
}

it('ends a program that has stopped reading', async () => {
  const { transport, runner, send } = toDeafProgram();
  void send(new AbortController().signal);
  await setImmediate();
  await transport.close();
  await setImmediate();
  expect(runner.isOpen).toBe(false);
});

it('queues no further request for such a program, which would outlast its call', async () => {
  const { send } = toDeafProgram();
  const timeout = new AbortController();
  let sent = 0;
  for (let count = 0; count < 3; count++) {
    send(timeout.signal, () => sent++).catch(() => undefined);
    await setImmediate();
  }
  timeout.abort();
  expect(sent).toBe(1);
});
