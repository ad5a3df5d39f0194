import { Module } from '@nestjs/common';
import { HostedFolders } from './hosted-folders.js';
import { SweepService } from './sweep.service.js';

@Module({ providers: [HostedFolders, SweepService], exports: [HostedFolders] })
export class StorageModule {}
