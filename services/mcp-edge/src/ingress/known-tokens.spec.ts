import { KnownTokens } from './known-tokens.js';

test('at most 2,000 tokens wait to be checked, and a refused one frees its place', async () => {
  const answer = Promise.withResolvers();
  const tokens = new KnownTokens({ call: () => answer.promise } as never);
  const waiting = Array.from({ length: 2000 }, (_, index) => tokens.verify(`token ${index}`));
  await expect(tokens.verify('one more')).rejects.toMatchObject({ code: 'unavailable' });
  answer.reject(new Error('refused'));
  await Promise.allSettled(waiting);
  await expect(tokens.verify('one more')).rejects.toThrow('refused');
});
