import { CertificatePools } from './certificate-pools.js';

test('pools are apart, the oldest is closed when there are too many, and a stop ends one that still drains', async () => {
  const [closed, destroyed] = [[], []];
  let made = 0;
  const pools = new CertificatePools(() => {
    const number = made++;
    return {
      close: () => new Promise(() => closed.push(number)),
      destroy: async () => destroyed.push(number),
    };
  });
  const first = pools.of({ id: 'first' }, false);
  expect(pools.of({ id: 'first' }, false)).toBe(first);
  expect(pools.of({ id: 'first' }, true)).not.toBe(first);
  for (let id = 0; id < 255; id++) pools.of({ id }, false);
  expect(closed).toEqual([0]);
  await pools.destroy(new Error('stopping'));
  expect(destroyed).toHaveLength(made);
});
