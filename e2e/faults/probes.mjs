import { setTimeout as delay } from 'node:timers/promises';
import { until } from '#testing/until';
import { processesBelow } from './hosted-upstream.mjs';
import { SPARE_TOOLS } from './load.mjs';

export const RECOVERY_MS = 120_000;
/** A replica that was cut off may take this long to apply what it has missed. */
const CATCH_UP_MS = 1000;

/** The checks that have to be made during a fault or right after it. `found` has their breaches, by promise. */
export class Probes {
  /** The fault that is being applied. */
  during = '';
  /** The blocks that the admin API has acknowledged. */
  blocks = [];
  found = {
    'did not mend itself': [],
    'block missed': [],
    'failed on a slow link': [],
    'full disk not named': [],
    'process outlived its runner': [],
  };
  #spares = 0;

  constructor(load, losses) {
    Object.assign(this, { load, losses });
  }

  /** Blocks one more tool. Resolves to whether that was acknowledged. */
  async block() {
    const tool = SPARE_TOOLS[this.#spares++ % SPARE_TOOLS.length];
    const rule = await this.load.admin('POST', '/rules', {
      connection: 'stateless',
      target: tool,
      effect: 'block',
    });
    if (rule?.id) this.blocks.push({ id: rule.id, tool });
    return Boolean(rule?.id);
  }

  /** Toolgate must serve everything again with nobody's help, and then hold to old blocks and a new one. */
  async expectRecovery(limitMs = RECOVERY_MS) {
    const { load } = this;
    const serves = async () => {
      const calls = await Promise.all([
        ...[...load.servers, ...load.servers].map((server) => load.call('allowed', server)),
        ...load.servers.map((server) => load.call('async', server)),
      ]);
      if (!calls.every(({ id, status }) => id || status === 'completed')) return delay(250, false);
      return this.block();
    };
    if (!(await until(serves, limitMs).catch(() => false))) return this.#note('did not mend itself');
    await delay(CATCH_UP_MS);
    await this.expectBlocked(this.blocks.slice(-3));
  }

  /** Each tool is called several times, to meet both edges and both executors. */
  async expectBlocked(blocks) {
    for (const { id, tool } of blocks) {
      if (this.losses.rules.has(id)) continue;
      const calls = await Promise.all(Array.from({ length: 6 }, () => this.load.call(tool, 'stateless')));
      if (calls.some(({ status }) => status === 'completed')) this.#note('block missed', { tool });
    }
  }

  async expectService(count = 4) {
    for (let made = 0; made < count; made++) {
      const { status, error } = await this.load.call('allowed', 'stateless');
      if (status !== 'completed') this.#note('failed on a slow link', { status, error });
    }
  }

  /** Pages that have room take some more rows, so large calls are stored until one is refused. */
  async expectFullDiskNamed(limitMs = 20_000) {
    let error;
    const isNamed = async () => {
      error = await this.load.storeLarge();
      // If its WAL is the first to lack room, PostgreSQL exits at once.
      return /disk is full|disk was full [12]?\d s ago/.test(error);
    };
    await until(isNamed, limitMs).catch(() => this.#note('full disk not named', { error }));
  }

  /** Whatever ran below that runner must be gone after `end`. */
  async expectNoOrphans(runnerPid, end, limitMs = 10_000) {
    const processes = processesBelow([runnerPid]);
    await end();
    const alive = () => processes.filter(({ isAlive }) => isAlive()).map(({ pid }) => pid);
    await until(() => alive().length === 0, limitMs).catch(() =>
      this.#note('process outlived its runner', { pids: alive() }),
    );
  }

  #note(promise, facts) {
    this.found[promise].push({ during: this.during, ...facts });
  }
}
