import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { repeat, type Repetition } from '#infrastructure/timing';
import { type Holder, keyOf, MarkRepository } from './mark.repository.js';

const TICK_MS = 250;

interface Activity {
  holder: Holder;
  running: number;
  /** It has been active since the store was last told. */
  isDue: boolean;
  toldAt: number;
}

/** Keeps marks from lapsing while their caller makes calls or has one running. No call waits for that. */
@Injectable()
export class MarkKeeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly active = new Map<string, Activity>();
  private ticks?: Repetition;

  constructor(private readonly marks: MarkRepository) {}

  onApplicationBootstrap(): void {
    this.ticks = repeat('keep marks from lapsing', TICK_MS, () => this.tick());
  }

  async onModuleDestroy(): Promise<void> {
    await this.ticks?.stop();
  }

  /** The caller counts as active until the returned function is called. */
  attend(holder: Holder): () => void {
    const key = keyOf(holder);
    const activity = this.active.get(key) ?? { holder, running: 0, isDue: true, toldAt: 0 };
    this.active.set(key, activity);
    activity.running++;
    if (this.hasRested(activity)) this.tell(activity);
    return () => {
      activity.running--;
      activity.isDue = true;
    };
  }

  private tick(): void {
    for (const [key, activity] of this.active) {
      if (!this.hasRested(activity)) continue;
      if (activity.isDue || activity.running > 0) this.tell(activity);
      else this.active.delete(key);
    }
  }

  private hasRested({ holder, toldAt }: Activity): boolean {
    return Date.now() - toldAt >= this.marks.grainMs(holder.workspace) / 2;
  }

  private tell(activity: Activity): void {
    Object.assign(activity, { isDue: false, toldAt: Date.now() });
    this.marks.touch(activity.holder).catch(() => (activity.isDue = true));
  }
}
