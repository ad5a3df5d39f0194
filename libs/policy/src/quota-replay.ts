import type { SimulatedCharge, Simulation } from '#contracts/decisions';
import type { Quota } from '#contracts/state';

interface Pool {
  charges: { time: number; units: bigint }[];
  /** The index of the oldest charge that is still in the window. */
  oldest: number;
  used: bigint;
}

/** Amounts have nine decimals, and are added exactly. */
const unitsOf = (amount: number): bigint => BigInt(amount.toFixed(9).replace('.', ''));

/** The calls that some quotas would have refused, had those begun empty before the first. */
export function refusedByQuotas(
  quotas: Pick<Quota, 'limit' | 'window'>[],
  calls: SimulatedCharge[],
): Simulation['changed'] {
  const pools = new Map<string, Pool>();
  return calls
    .toSorted((one, other) => one.call.time.localeCompare(other.call.time))
    .flatMap(({ call, demands }) => {
      const time = Date.parse(call.time);
      const asked = demands.map(({ quota, pool: id, amount }) => {
        const { limit, window } = quotas[quota]!;
        const pool = pools.get(`${quota} ${id}`) ?? { charges: [], oldest: 0, used: 0n };
        pools.set(`${quota} ${id}`, pool);
        while ((pool.charges[pool.oldest]?.time ?? time) <= time - window * 1000)
          pool.used -= pool.charges[pool.oldest++]!.units;
        const units = amount === null || amount > limit ? undefined : unitsOf(amount);
        return { quota, pool, units, fits: units !== undefined && pool.used + units <= unitsOf(limit) };
      });
      const full = asked.find(({ fits }) => !fits);
      if (full) return [{ ...call, after: 'block' as const, quota: full.quota }];
      for (const { pool, units } of asked) {
        pool.charges.push({ time, units: units! });
        pool.used += units!;
      }
      return [];
    });
}
