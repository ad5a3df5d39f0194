import { Module } from '@nestjs/common';
import { MarkController } from './mark.controller.js';
import { MarkService } from './mark.service.js';

@Module({ controllers: [MarkController], providers: [MarkService] })
export class MarksModule {}
