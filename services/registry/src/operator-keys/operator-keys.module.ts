import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { OperatorKeyController } from './operator-key.controller.js';
import { OperatorKeyService } from './operator-key.service.js';

@Module({
  imports: [ChangesModule],
  controllers: [OperatorKeyController],
  providers: [OperatorKeyService],
})
export class OperatorKeysModule {}
