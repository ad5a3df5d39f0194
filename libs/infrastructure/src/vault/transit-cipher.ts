import { setImmediate as endOfTurn } from 'node:timers/promises';
import type { Vault } from './vault.js';

const MAX_BATCH = 128;

interface Item {
  plaintext?: string;
  ciphertext?: string;
  associated_data?: string;
}

/** Sends whatever has gathered while the last request was in flight. A request costs Vault about twenty times as much as an item. */
class Batches {
  private readonly waiting: (PromiseWithResolvers<Item> & { item: Item })[] = [];
  private isSending = false;

  constructor(
    private readonly vault: Vault,
    private readonly path: string,
  ) {}

  add(item: Item): Promise<Item> {
    const { promise, resolve, reject } = Promise.withResolvers<Item>();
    this.waiting.push({ item, promise, resolve, reject });
    if (!this.isSending) void this.sendWhileAnyWait();
    return promise;
  }

  private async sendWhileAnyWait(): Promise<void> {
    this.isSending = true;
    while (this.waiting.length > 0) {
      await endOfTurn();
      const batch = this.waiting.splice(0, MAX_BATCH);
      try {
        // Unless every item succeeds, Vault answers 400.
        const { batch_results: results } = await this.vault.transit<{ batch_results: Item[] }>(
          'write',
          this.path,
          { batch_input: batch.map(({ item }) => item) },
        );
        batch.forEach(({ resolve }, index) => resolve(results[index]!));
      } catch (error) {
        // Those behind it fail too, or each batch would wait out a timeout after the other.
        for (const { reject } of [...batch, ...this.waiting.splice(0)]) reject(error);
      }
    }
    this.isSending = false;
  }
}

/** Encrypts and decrypts with a key that never leaves Vault. A ciphertext opens only under the name that it was made with. */
export class TransitCipher {
  private readonly encryptions: Batches;
  private readonly decryptions: Batches;

  constructor(vault: Vault, key: string) {
    this.encryptions = new Batches(vault, `encrypt/${key}`);
    this.decryptions = new Batches(vault, `decrypt/${key}`);
  }

  async encrypt(name: string, text: string): Promise<string> {
    const item = { plaintext: base64(text), associated_data: base64(name) };
    return (await this.encryptions.add(item)).ciphertext!;
  }

  async decrypt(name: string, ciphertext: string): Promise<string> {
    const { plaintext } = await this.decryptions.add({ ciphertext, associated_data: base64(name) });
    return Buffer.from(plaintext!, 'base64').toString();
  }
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64');
}
