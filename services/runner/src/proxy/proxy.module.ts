import { Module } from '@nestjs/common';
import { log } from '#infrastructure/log';
import { Settings } from '#infrastructure/settings';
import { Vault } from '#infrastructure/vault/vault';
import { ProxyService } from './proxy.service.js';

@Module({
  providers: [
    {
      provide: ProxyService,
      inject: [Settings, Vault],
      useFactory: (settings: Settings, vault: Vault) =>
        new ProxyService(settings, vault, ({ id }, host) => log.info({ server: id, host }, 'Refused a host')),
    },
  ],
  exports: [ProxyService],
})
export class ProxyModule {}
