import { Module } from '@nestjs/common';
import { InfrastructureModule } from '#infrastructure/app/infrastructure.module';
import { PackagesModule } from './packages/packages.module.js';
import { ProcessesModule } from './processes/processes.module.js';

@Module({ imports: [InfrastructureModule.for('runner'), PackagesModule, ProcessesModule] })
export class RunnerModule {}
