import * as fc from 'fast-check';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { TestWorkspace } from '#testing/test-workspace';
import { passTime } from './quotas/ledger-clock.js';

// Time passes in whole hours and amounts are whole cents, so the model needs no clock and no fraction.
const HOUR = 3600;
const cents = fc.integer({ min: 0, max: 60 });
const payment = fc.record({ cents, by: fc.nat(1) });
const stepSchema = fc.oneof(
  { weight: 6, arbitrary: fc.record({ pay: payment }) },
  // While one call is held before it is sent, another is charged after it. Then the first is given back.
  { weight: 2, arbitrary: fc.record({ unsent: payment, meanwhile: payment }) },
  { weight: 3, arbitrary: fc.record({ hours: fc.integer({ min: 1, max: 2 }) }) },
  {
    weight: 1,
    arbitrary: fc.record({
      edit: fc.nat(2),
      factor: fc.integer({ min: 1, max: 3 }),
      window: fc.integer({ min: 1, max: 4 }),
    }),
  },
);

/** A list of all charges, which is searched from end to end for every question. */
class Model {
  now = 0;
  charges = [];
  quotas = [
    { unit: 2, limit: 6, window: 2 },
    { unit: 50, limit: 150, window: 4, isSum: true },
    { unit: 25, limit: 50, window: 1, isSum: true, per: 'agent' },
  ];

  used({ window, isSum, per }, by, time = this.now) {
    return this.charges
      .filter((charge) => charge.time > time - window && (!per || charge.by === by))
      .reduce((sum, charge) => sum + (isSum ? charge.cents : 1), 0);
  }

  /** Hours until all quotas have room. */
  wait({ cents, by }) {
    const fits = (time) => (quota) => {
      const amount = quota.isSum ? cents : 1;
      return amount === 0 || this.used(quota, by, time) + amount <= quota.limit;
    };
    return [0, 1, 2, 3, 4].find((hours) => this.quotas.every(fits(this.now + hours))) ?? 'never';
  }

  pay(call) {
    const wait = this.wait(call);
    if (wait === 0) this.charges.push({ ...call, time: this.now });
    return wait;
  }
}

const limitOf = ({ limit, window, isSum }) => ({ limit: isSum ? limit / 100 : limit, window: window * HOUR });

function waitOf({ result }) {
  const { code, retryAfterMs } = result._meta?.['toolgate/error'] ?? {};
  if (code === 'quota_exceeded') return Math.ceil(retryAfterMs / 1000 / HOUR);
  return code === 'blocked' ? 'never' : (code ?? 0);
}

test('the ledger agrees with a list of all charges, through edits, refunds and time', async () => {
  const workspace = await TestWorkspace.create();
  let arrival;
  const bank = await ScriptedUpstream.start({ revision: '2026-07-28' });
  // Its refusal of the credential proves that the call did not run.
  const locked = await ScriptedUpstream.start({
    revision: '2026-07-28',
    intercept: ({ message }, response) =>
      message?.method === 'tools/call' && (arrival.resolve(response), true),
  });
  await Promise.all([workspace.addServer('bank', bank.url), workspace.addServer('locked', locked.url)]);
  const clients = [await workspace.client(['bank', 'locked']), await workspace.client(['bank', 'locked'])];
  const call = ({ cents, by }, server = 'bank') =>
    clients[by].call(`${server}__echo`, { amount: cents / 100 });
  const model = new Model();
  const ids = [];
  for (const quota of model.quotas) {
    const body = {
      connection: '*',
      target: 'echo',
      per: quota.per,
      sum: quota.isSum && 'args.amount',
      ...limitOf(quota),
    };
    ids.push((await workspace.api('POST /quotas', body)).id);
  }

  const seen = new Set();
  for (const [at, step] of (await fc.sample(stepSchema, { seed: 18, numRuns: 120 })).entries()) {
    const pay = async (given) => {
      const expected = model.pay(given);
      seen.add(expected);
      expect([at, waitOf(await call(given))]).toEqual([at, expected]);
    };
    if (step.pay) await pay(step.pay);
    else if (step.hours) {
      model.now += step.hours;
      await passTime(workspace, step.hours * HOUR);
    } else if (step.factor) {
      const quota = model.quotas[step.edit];
      Object.assign(quota, { limit: quota.unit * step.factor, window: step.window });
      await workspace.api(`PATCH /quotas/${ids[step.edit]}`, limitOf(quota));
    } else if (model.pay(step.unsent) === 0) {
      const place = model.charges.length - 1;
      arrival = Promise.withResolvers();
      const unsent = call(step.unsent, 'locked');
      const response = await arrival.promise;
      await pay(step.meanwhile);
      response.writeHead(401).end();
      expect((await unsent).result._meta['toolgate/error'].ran).toBe('no');
      model.charges.splice(place, 1);
      seen.add('given back');
    }
    if (at % 10 !== 9) continue;
    const fullest = (quota) => Math.max(model.used(quota, 0), model.used(quota, 1)) / (quota.isSum ? 100 : 1);
    expect((await workspace.api('GET /quotas')).items.map(({ used }) => used)).toEqual(
      model.quotas.map(fullest),
    );
  }
  expect(bank.requests()).toHaveLength(model.charges.length);
  expect([...seen]).toEqual(expect.arrayContaining([0, 1, 2, 'never', 'given back']));
});
