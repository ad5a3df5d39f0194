import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module.js';
import { StatusModule } from '../status/status.module.js';
import { AccountController } from './account.controller.js';
import { AccountService } from './account.service.js';

@Module({
  imports: [ConnectionsModule, StatusModule],
  controllers: [AccountController],
  providers: [AccountService],
})
export class AccountsModule {}
