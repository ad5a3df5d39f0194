import { Module } from '@nestjs/common';
import { PackageService } from './package.service.js';
import { PackagesController } from './packages.controller.js';

@Module({ controllers: [PackagesController], providers: [PackageService], exports: [PackageService] })
export class PackagesModule {}
