import { ToolgateError } from '#contracts/errors';
import { within } from '#infrastructure/timing';

/** How long a process that was asked has to give way, before the next is asked. */
const ANSWER_MS = 100;
const ASKING_MS = 2000;
/** Long enough for a process that gives way to be killed. */
const WAITING_MS = 6000;
/** This share of the places is kept for workspaces that have few. */
const RESERVED_SHARE = 1 / 8;

export interface Occupant {
  workspace: string;
  activeAt: number;
  isLeaving: boolean;
  askToLeave(): void;
}

/** Limits the sandboxes on a runner. */
export class Places {
  private readonly occupants = new Set<Occupant>();
  /** Oldest first, each with what tells it that it has a place. */
  private readonly waiting = new Map<Occupant, () => void>();

  constructor(private readonly size: number) {}

  async take(newcomer: Occupant): Promise<void> {
    const placed = new Promise<boolean>((resolve) => this.waiting.set(newcomer, () => resolve(true)));
    this.deal();
    const began = performance.now();
    const asked = new Set<Occupant>();
    while (this.waiting.has(newcomer)) {
      const waitedMs = performance.now() - began;
      const isRoomComing =
        [...this.occupants].filter(({ isLeaving }) => isLeaving).length >= this.waiting.size;
      if (waitedMs > (isRoomComing ? WAITING_MS : ASKING_MS)) break;
      // Those that do not answer are busy, so twice as many are asked each time.
      for (const occupant of isRoomComing ? [] : this.silentLongest(asked).slice(0, asked.size + 1)) {
        asked.add(occupant);
        occupant.askToLeave();
      }
      await within(ANSWER_MS, placed);
    }
    if (!this.waiting.delete(newcomer)) return;
    const message =
      'The runner has as many programs running as it may (TOOLGATE_HOSTED_MAX_SANDBOXES). Try again shortly.';
    throw new ToolgateError('upstream_busy', message, { retryAfterMs: ASKING_MS });
  }

  release(occupant: Occupant): void {
    if (this.occupants.delete(occupant)) this.deal();
  }

  /** The workspace that has least goes first. */
  private deal(): void {
    const held = ({ workspace }: Occupant): number =>
      [...this.occupants].filter((each) => each.workspace === workspace).length;
    for (const [occupant, resolve] of [...this.waiting].sort(([one], [other]) => held(one) - held(other))) {
      const free = this.size - this.occupants.size;
      if (free <= Math.min(held(occupant), Math.floor(this.size * RESERVED_SHARE))) continue;
      this.waiting.delete(occupant);
      this.occupants.add(occupant);
      resolve();
    }
  }

  private silentLongest(except: Set<Occupant>): Occupant[] {
    return [...this.occupants]
      .filter((each) => !each.isLeaving && !except.has(each))
      .sort((a, b) => a.activeAt - b.activeAt);
  }
}
