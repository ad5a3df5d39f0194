import { Module } from '@nestjs/common';
import { InfrastructureModule } from '#infrastructure/app/infrastructure.module';
import { PackagesModule } from './packages/packages.module.js';

@Module({ imports: [InfrastructureModule.for('runner'), PackagesModule] })
export class RunnerModule {}
