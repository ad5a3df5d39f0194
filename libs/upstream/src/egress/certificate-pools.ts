import { createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Dispatcher } from 'undici';
import type { ClientCertificate } from '#contracts/client-keys';

const MAX_POOLS = 256;
const IDLE_MS = 60_000;

/** A pool for each client certificate, since a socket and a resumed TLS session both keep the identity that they began with. */
export class CertificatePools {
  /** Also those that have left the cache and still finish their requests. */
  private readonly open = new Set<Dispatcher>();
  private readonly pools = new LRUCache<string, Dispatcher>({
    max: MAX_POOLS,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (pool) => {
      const forget = (): boolean => this.open.delete(pool);
      pool.close().then(forget, forget);
    },
  });

  constructor(private readonly create: (isPersonal: boolean, context: SecureContext) => Dispatcher) {}

  of({ id, certificate, privateKey }: ClientCertificate, isPersonal: boolean): Dispatcher {
    const name = `${id} ${isPersonal}`;
    let pool = this.pools.get(name);
    if (!pool) {
      pool = this.create(isPersonal, createSecureContext({ cert: certificate, key: privateKey }));
      this.pools.set(name, pool);
      this.open.add(pool);
    }
    return pool;
  }

  async destroy(reason: Error): Promise<void> {
    await Promise.all([...this.open].map((pool) => pool.destroy(reason)));
    this.pools.clear();
  }
}
