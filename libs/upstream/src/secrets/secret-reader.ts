import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { CREDENTIALS_KEY } from '#contracts/credentials';
import { subjects } from '#contracts/subjects';
import { log } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { StateFollower } from '#infrastructure/state/state-follower';
import { SingleFlight } from '#infrastructure/timing';
import { TransitCipher } from '#infrastructure/vault/transit-cipher';
import { isRefusedByVault, Vault } from '#infrastructure/vault/vault';

/** So long can a secret still be used after an operator has removed it from Vault by hand. */
const KEEP_MS = 60_000;
const MAX_KEPT_LENGTH = 16 * 1024 * 1024;
/** All workspaces share each batch, and wait for it. A larger secret is read by itself every time. */
const MAX_SECRET_BYTES = 16 * 1024;
/** About what an entry takes beside its ciphertext. */
const ENTRY_LENGTH = 512;

/** An entry without a ciphertext holds the place while its secret is being read and encrypted. */
type Ciphertexts = LRUCache<string, { ciphertext?: string }>;

const ciphertexts = (): Ciphertexts =>
  new LRUCache({
    ttl: KEEP_MS,
    ttlAutopurge: true,
    noUpdateTTL: true,
    maxSize: MAX_KEPT_LENGTH,
    sizeCalculation: ({ ciphertext = '' }) => ciphertext.length + ENTRY_LENGTH,
  });

/**
 * Gets the secrets of calls from Vault, every time. Its KV store cannot read in batches, and its transit engine can. So a
 * secret that has just been read is kept for a minute as a ciphertext that only Vault can open.
 */
@Injectable()
export class SecretReader {
  private readonly cipher: TransitCipher;
  private readonly entered = ciphertexts();
  private readonly tokens = ciphertexts();
  private tokenReads = new SingleFlight<unknown>();
  private encryptsAgainAt = 0;

  constructor(
    private readonly vault: Vault,
    private readonly bus: Bus,
    state: StateFollower,
  ) {
    this.cipher = new TransitCipher(vault, CREDENTIALS_KEY);
    bus.subscribe<string>(subjects.tokensRewritten, (path) => this.dropTokens(path));
    // That message can be lost. A sign-in or a disconnection is also a change of the state, and the API waits for that.
    state.on('change', () => this.dropTokens());
  }

  /** For what a person has entered, which never changes under its path. */
  read(path: string): Promise<unknown> {
    return this.get(this.entered, path, () => this.vault.read(path));
  }

  /** For OAuth tokens, which are renewed in place. Only what `pick` takes of them is kept, so it must be the same for a path. */
  findTokens<Stored, Tokens>(path: string, pick: (stored: Stored) => Tokens): Promise<Tokens | undefined> {
    const load = async (): Promise<Tokens | undefined> => {
      const stored = await this.vault.find<Stored>(path);
      return stored === undefined ? undefined : pick(stored);
    };
    return this.tokenReads.run(path, () => this.get(this.tokens, path, load)) as Promise<Tokens | undefined>;
  }

  /** The answer of the replica that has renewed them can come before its message. */
  findRenewedTokens<Stored, Tokens>(
    path: string,
    pick: (stored: Stored) => Tokens,
  ): Promise<Tokens | undefined> {
    this.dropTokens(path);
    return this.findTokens(path, pick);
  }

  /** For whoever has written or destroyed them. It tells all replicas. */
  forgetTokens(path: string): void {
    this.dropTokens(path);
    this.bus.publish(subjects.tokensRewritten, path);
  }

  /** Without a path it drops all. A read in flight may bring the old tokens, so no later call joins one. */
  private dropTokens(path?: string): void {
    if (path) this.tokens.delete(path);
    else this.tokens.clear();
    this.tokenReads = new SingleFlight();
  }

  private async get<Secret>(kept: Ciphertexts, path: string, load: () => Promise<Secret>): Promise<Secret> {
    const ciphertext = kept.get(path)?.ciphertext;
    if (ciphertext) {
      try {
        return JSON.parse(await this.cipher.decrypt(path, ciphertext)) as Secret;
      } catch (error) {
        // The key may have been replaced, as by a restore. The KV store still has the secret.
        if (!isRefusedByVault(error)) throw error;
        kept.delete(path);
      }
    }
    const loading = load();
    if (!kept.has(path) && Date.now() >= this.encryptsAgainAt) void this.keep(kept, path, loading);
    return loading;
  }

  private async keep(kept: Ciphertexts, path: string, loading: Promise<unknown>): Promise<void> {
    const place = {};
    kept.set(path, place);
    const text = await loading.then(JSON.stringify, () => undefined);
    const ciphertext =
      text && Buffer.byteLength(text) <= MAX_SECRET_BYTES && (await this.encrypt(path, text));
    // If the place has been cleared meanwhile, what was read may be out of date.
    if (kept.peek(path) !== place) return;
    if (ciphertext) kept.set(path, { ciphertext });
    else kept.delete(path);
  }

  private encrypt(path: string, text: string): Promise<string | undefined> {
    return this.cipher.encrypt(path, text).catch((error: unknown) => {
      if (!isRefusedByVault(error) || Date.now() < this.encryptsAgainAt) return undefined;
      this.encryptsAgainAt = Date.now() + KEEP_MS;
      log.warn(
        { err: error },
        `Vault does not encrypt with the transit key "${CREDENTIALS_KEY}", so calls are slower. Run "toolgate provision vault"`,
      );
      return undefined;
    });
  }
}
