import { letOthersRun } from './slices.js';

const SLICE_MS = 3;

/** Cuts one job of many small steps into slices of time. A short job never pauses. */
export class Pace {
  private sliceEnds: number;

  constructor(private readonly sliceMs = SLICE_MS) {
    this.sliceEnds = performance.now() + sliceMs;
  }

  /** Lets others run if this job's slice is used up. */
  async step(): Promise<void> {
    if (performance.now() < this.sliceEnds) return;
    await letOthersRun();
    this.sliceEnds = performance.now() + this.sliceMs;
  }

  async each<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Promise<void> {
    for (const item of items) {
      visit(item);
      if (performance.now() >= this.sliceEnds) await this.step();
    }
  }

  async map<Item, Value>(items: Iterable<Item>, valueOf: (item: Item) => Value): Promise<Value[]> {
    const values: Value[] = [];
    await this.each(items, (item) => values.push(valueOf(item)));
    return values;
  }
}
