import { Module } from '@nestjs/common';
import { StorageModule } from '../storage/storage.module.js';
import { ReportService } from './report.service.js';

@Module({ imports: [StorageModule], providers: [ReportService], exports: [ReportService] })
export class ReportsModule {}
