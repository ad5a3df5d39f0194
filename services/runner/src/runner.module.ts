import { Module } from '@nestjs/common';
import { InfrastructureModule } from '#infrastructure/app/infrastructure.module';

@Module({ imports: [InfrastructureModule.for('runner')] })
export class RunnerModule {}
