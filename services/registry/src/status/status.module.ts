import { Module } from '@nestjs/common';
import { CataloguesModule } from '../catalogues/catalogues.module.js';
import { StatusService } from './status.service.js';

/** The one status of each server and account. */
@Module({ imports: [CataloguesModule], providers: [StatusService], exports: [StatusService] })
export class StatusModule {}
