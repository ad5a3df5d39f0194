import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { ConnectionsModule } from '../connections/connections.module.js';
import { PersonalConnectionController } from './personal-connection.controller.js';
import { PersonalConnectionService } from './personal-connection.service.js';

@Module({
  imports: [ChangesModule, ConnectionsModule],
  controllers: [PersonalConnectionController],
  providers: [PersonalConnectionService],
})
export class PersonalConnectionsModule {}
