import type { Provider } from '@nestjs/common';
import { Sealer } from '#infrastructure/vault/sealer';
import { Vault } from '#infrastructure/vault/vault';

/** For the secrets of second factors. It has a key of its own, since an operator may replace the other at any time. */
export class FactorSealer extends Sealer {
  static readonly provider: Provider = {
    provide: FactorSealer,
    inject: [Vault],
    useFactory: async (vault: Vault) =>
      new FactorSealer(await vault.serviceKey('registry', 'second-factors')),
  };

  sealSecret(userId: string, secret: string): string {
    return this.sealText(`second factor of ${userId}`, secret);
  }

  openSecret(userId: string, sealed: string): string | undefined {
    return this.openText(`second factor of ${userId}`, sealed);
  }
}
