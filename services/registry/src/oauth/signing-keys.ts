import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { subjects } from '#contracts/subjects';
import { inBackground } from '#infrastructure/log';
import { Bus } from '#infrastructure/nats/bus';
import { Settings } from '#infrastructure/settings';
import { KeyRing } from '#infrastructure/vault/key-ring';
import { Vault } from '#infrastructure/vault/vault';

export const ROTATED = 'signing_keys.rotated';

/** The keys that sign access tokens. */
@Injectable()
export class SigningKeys extends KeyRing implements OnModuleDestroy {
  constructor(vault: Vault, settings: Settings, bus: Bus) {
    super(vault, 'services/registry/token-signing', settings.TOOLGATE_ACCESS_TOKEN_SECONDS * 1000);
    bus.subscribe<{ action: string }>(subjects.workspaceChanged, ({ action }) => {
      if (action === ROTATED) inBackground('read the rotated keys', this.reload());
    });
  }

  onModuleDestroy(): void {
    this.stop();
  }
}
