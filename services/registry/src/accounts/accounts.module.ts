import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { StatusModule } from '../status/status.module.js';
import { AccountController } from './account.controller.js';
import { AccountService } from './account.service.js';
import { OperationService } from './operation.service.js';

@Module({
  imports: [ConnectionsModule, ProvidersModule, StatusModule],
  controllers: [AccountController],
  providers: [AccountService, OperationService],
})
export class AccountsModule {}
