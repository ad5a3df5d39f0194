import { Module } from '@nestjs/common';
import { InfrastructureModule, sealerProvider } from '#infrastructure/app/infrastructure.module';
import { AuditTrail } from '#infrastructure/audit/audit-trail';
import { Egress } from '#upstream/egress/egress';
import { AccountsModule } from './accounts/accounts.module.js';
import { AgentsModule } from './agents/agents.module.js';
import { ApprovalsModule } from './approvals/approvals.module.js';
import { AuditModule } from './audit/audit.module.js';
import { AuthenticationModule } from './authentication/authentication.module.js';
import { AuthoringModule } from './authoring/authoring.module.js';
import { ConsoleModule } from './console/console.module.js';
import { EndingsModule } from './endings/endings.module.js';
import { ExpiriesModule } from './expiries/expiries.module.js';
import { GrantsModule } from './grants/grants.module.js';
import { GroupsModule } from './groups/groups.module.js';
import { HttpModule } from './http/http.module.js';
import { InspectionsModule } from './inspections/inspections.module.js';
import { KeysModule } from './keys/keys.module.js';
import { LiveModule } from './live/live.module.js';
import { MarksModule } from './marks/marks.module.js';
import { OAuthModule } from './oauth/oauth.module.js';
import { OperatorKeysModule } from './operator-keys/operator-keys.module.js';
import { PeopleModule } from './people/people.module.js';
import { PersonalConnectionsModule } from './personal-connections/personal-connections.module.js';
import { PolicyModule } from './policy/policy.module.js';
import { ProvidersModule } from './providers/providers.module.js';
import { QuotasModule } from './quotas/quotas.module.js';
import { RulesModule } from './rules/rules.module.js';
import { ServersModule } from './servers/servers.module.js';
import { ShapesModule } from './shapes/shapes.module.js';
import { SignInModule } from './sign-in/sign-in.module.js';
import { SigningKeysModule } from './signing-keys/signing-keys.module.js';
import { SinksModule } from './sinks/sinks.module.js';
import { SlackModule } from './slack/slack.module.js';
import { SsoModule } from './sso/sso.module.js';
import { databaseLayout } from './tables/database-layout.js';
import { TrialsModule } from './trials/trials.module.js';
import { WebhooksModule } from './webhooks/webhooks.module.js';
import { WorkspacesModule } from './workspaces/workspaces.module.js';

@Module({
  imports: [
    InfrastructureModule.for('registry', {
      database: databaseLayout,
      providers: [sealerProvider('registry'), AuditTrail, Egress.provider],
    }),
    HttpModule,
    AuthenticationModule,
    EndingsModule,
    WorkspacesModule,
    PeopleModule,
    GroupsModule,
    AgentsModule,
    KeysModule,
    OperatorKeysModule,
    SignInModule,
    SsoModule,
    OAuthModule,
    SigningKeysModule,
    ServersModule,
    AccountsModule,
    ShapesModule,
    PersonalConnectionsModule,
    ProvidersModule,
    ExpiriesModule,
    GrantsModule,
    RulesModule,
    QuotasModule,
    InspectionsModule,
    PolicyModule,
    ApprovalsModule,
    MarksModule,
    TrialsModule,
    AuditModule,
    SinksModule,
    WebhooksModule,
    SlackModule,
    LiveModule,
    ConsoleModule,
    AuthoringModule,
  ],
})
export class RegistryModule {}
