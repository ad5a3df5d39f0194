import type { JSONWebKeySet } from 'jose';
import type { RotatedKey } from '#contracts/signing-keys';
import { repeat, type Repetition, SingleFlight } from '../timing.js';
import {
  type KeySchedule,
  LEAD_MS,
  liveKeys,
  newKey,
  rotated,
  type ScheduledKey,
  signerOf,
  startingWith,
} from './key-schedule.js';
import type { Vault } from './vault.js';

/** In case the notice of a rotation is lost. */
const RELOAD_MS = 10_000;

/** A private key, with the schedule beside it. One that has none becomes the first of a schedule. */
type Stored = ScheduledKey['jwk'] & { schedule?: KeySchedule };

/** The signing keys that a service's replicas share through Vault. From their first use on they are kept in memory. */
export class KeyRing {
  private readonly firstLoads = new SingleFlight<KeySchedule>();
  private schedule?: KeySchedule;
  private reloads?: Repetition;
  private turn: Promise<unknown> = Promise.resolve();

  /** `tokenMs` is how long what the keys sign is valid. */
  constructor(
    private readonly vault: Vault,
    private readonly path: string,
    private readonly tokenMs: number,
  ) {}

  /** Those that are published now. Only once they have been loaded. */
  get live(): KeySchedule {
    return liveKeys(this.schedule!, this.tokenMs);
  }

  async load(): Promise<KeySchedule> {
    if (this.schedule) return this.schedule;
    const schedule = await this.firstLoads.run('', () => this.change());
    this.reloads ??= repeat('read the signing keys', RELOAD_MS, () => this.change());
    return schedule;
  }

  async publicKeys(): Promise<JSONWebKeySet> {
    await this.load();
    return {
      keys: this.live.map(({ jwk: { kty, crv, x, y, kid, alg, use } }) => ({
        kty,
        crv,
        x,
        y,
        kid,
        alg,
        use,
      })),
    };
  }

  /** With `dropOld` the spare goes too, since it was kept where the others were. */
  async rotate(dropOld: boolean): Promise<RotatedKey> {
    await this.load();
    const schedule = await this.change(async (keys) =>
      dropOld ? startingWith(await newKey(), Date.now() + LEAD_MS) : rotated(keys, this.tokenMs),
    );
    const { jwk, signsFrom } = schedule.at(-2)!;
    return { keyId: jwk.kid, signsFrom: new Date(signsFrom || Date.now()).toISOString() };
  }

  /** Another replica has rotated them. */
  async reload(): Promise<void> {
    if (this.schedule) await this.change();
  }

  stop(): void {
    void this.reloads?.stop();
  }

  /** One at a time, so that a slow read cannot bring back keys that have been dropped since. */
  private change(edit?: (keys: KeySchedule) => Promise<KeySchedule | undefined>): Promise<KeySchedule> {
    const changed = this.turn.then(async () => {
      const { schedule } = await this.vault.update<Stored>(this.path, async (stored) => {
        const before = stored?.schedule ?? (await startingWith(stored ?? (await newKey())));
        const after = (await edit?.(before)) ?? before;
        return after === stored?.schedule ? undefined : { ...signerOf(after).jwk, schedule: after };
      });
      return (this.schedule = schedule!);
    });
    this.turn = changed.catch(() => undefined);
    return changed;
  }
}
