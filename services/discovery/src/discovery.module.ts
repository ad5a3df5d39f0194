import { Module } from '@nestjs/common';
import { InfrastructureModule } from '#infrastructure/app/infrastructure.module';
import { Settings } from '#infrastructure/settings';
import { StateFollower } from '#infrastructure/state/state-follower';
import { Statements } from '#upstream/credentials/identity-assertion';
import { MessageOutline } from '#upstream/mcp/message-outline';
import { CatalogueEntity } from './catalogue/catalogue.entity.js';
import { CatalogueModule } from './catalogue/catalogue.module.js';
import { discoveryOutline } from './catalogue/discovery-outline.js';
import { OwnStatements } from './catalogue/own-statements.js';
import { DocumentsModule } from './documents/documents.module.js';
import { CreateCatalogues1798675200000 } from './migrations/1798675200000-create-catalogues.js';
import { ShareAcceptedDefinitions1798740000000 } from './migrations/1798740000000-share-accepted-definitions.js';
import { AddRecoveryTime1798802000000 } from './migrations/1798802000000-add-recovery-time.js';
import { AddAcceptedHiddenText1798825000000 } from './migrations/1798825000000-add-accepted-hidden-text.js';
import { RefreshModule } from './refresh/refresh.module.js';

@Module({
  imports: [
    InfrastructureModule.for('discovery', {
      database: {
        schema: 'discovery',
        entities: [CatalogueEntity],
        migrations: [
          CreateCatalogues1798675200000,
          ShareAcceptedDefinitions1798740000000,
          AddRecoveryTime1798802000000,
          AddAcceptedHiddenText1798825000000,
        ],
      },
      providers: [
        StateFollower,
        { provide: Statements, useClass: OwnStatements },
        { provide: MessageOutline, inject: [Settings], useFactory: discoveryOutline },
      ],
    }),
    CatalogueModule,
    DocumentsModule,
    RefreshModule,
  ],
})
export class DiscoveryModule {}
