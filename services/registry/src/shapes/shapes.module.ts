import { Module } from '@nestjs/common';
import { CataloguesModule } from '../catalogues/catalogues.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { ConnectionsModule } from '../connections/connections.module.js';
import { AccountShapeController, ServerShapeController } from './shape.controller.js';
import { ShapeService } from './shape.service.js';
import { UpstreamTools } from './upstream-tools.js';

@Module({
  imports: [CataloguesModule, ChangesModule, ConnectionsModule],
  controllers: [ServerShapeController, AccountShapeController],
  providers: [ShapeService, UpstreamTools],
})
export class ShapesModule {}
