import { Module } from '@nestjs/common';
import { AuthenticationModule } from '../authentication/authentication.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { PeopleModule } from '../people/people.module.js';
import { SecretsModule } from '../secrets/secrets.module.js';
import { ServersModule } from '../servers/servers.module.js';
import { CallbackController } from './callback.controller.js';
import { GrantFinder } from './grant-finder.js';
import { GrantListController } from './grant-list.controller.js';
import { GrantListService } from './grant-list.service.js';
import { AccountGrantController, GrantController } from './grant.controller.js';
import { GrantService } from './grant.service.js';
import { AccountOwnCredentialController, OwnCredentialController } from './own-credential.controller.js';
import { OwnCredentialService } from './own-credential.service.js';

/** OAuth grants and people's own tokens at the upstreams of servers and accounts. */
@Module({
  imports: [AuthenticationModule, ChangesModule, PeopleModule, SecretsModule, ServersModule],
  controllers: [
    GrantController,
    AccountGrantController,
    GrantListController,
    CallbackController,
    OwnCredentialController,
    AccountOwnCredentialController,
  ],
  providers: [GrantFinder, GrantListService, GrantService, OwnCredentialService],
})
export class GrantsModule {}
