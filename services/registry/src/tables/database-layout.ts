import type { DatabaseLayout } from '#infrastructure/postgres/database';
import { CreateRegistry1798675200000 } from '../migrations/1798675200000-create-registry.js';
import { AddSignIn1798700000000 } from '../migrations/1798700000000-add-sign-in.js';
import { AddAccounts1798710000000 } from '../migrations/1798710000000-add-accounts.js';
import { AddConsole1798720000000 } from '../migrations/1798720000000-add-console.js';
import { AddPolicyOrigins1798740000000 } from '../migrations/1798740000000-add-policy-origins.js';
import { AddKeyOrigins1798741000000 } from '../migrations/1798741000000-add-key-origins.js';
import { AddInvitationOrigins1798742000000 } from '../migrations/1798742000000-add-invitation-origins.js';
import { AddConnectionKind1798750000000 } from '../migrations/1798750000000-add-connection-kind.js';
import { AddWebhookOrigins1798760000000 } from '../migrations/1798760000000-add-webhook-origins.js';
import { AddPlainHeaders1798771000000 } from '../migrations/1798771000000-add-plain-headers.js';
import { AddTokenLineage1798773500000 } from '../migrations/1798773500000-add-token-lineage.js';
import { AddCredentialEndings1798802000000 } from '../migrations/1798802000000-add-credential-endings.js';
import { AddKeyUse1798803000000 } from '../migrations/1798803000000-add-key-use.js';
import { AddSignInSteps1798803010000 } from '../migrations/1798803010000-add-sign-in-steps.js';
import { AddWebhookNames1798804000000 } from '../migrations/1798804000000-add-webhook-names.js';
import { ExtendRules1798810000000 } from '../migrations/1798810000000-extend-rules.js';
import { AddPausesAndExpiries1798810010000 } from '../migrations/1798810010000-add-pauses-and-expiries.js';
import { CreateQuotas1798811000000 } from '../migrations/1798811000000-create-quotas.js';
import { AddApprovalTimes1798812000000 } from '../migrations/1798812000000-add-approval-times.js';
import { AddSlack1798813000000 } from '../migrations/1798813000000-add-slack.js';
import { LimitPersonalConnections1798814000000 } from '../migrations/1798814000000-limit-personal-connections.js';
import { CreateInspections1798820000000 } from '../migrations/1798820000000-create-inspections.js';
import { AddLabels1798821000000 } from '../migrations/1798821000000-add-labels.js';
import { AddEvidenceSettings1798822000000 } from '../migrations/1798822000000-add-evidence-settings.js';
import { CreateSinks1798823000000 } from '../migrations/1798823000000-create-sinks.js';
import { AddPrograms1798830000000 } from '../migrations/1798830000000-add-programs.js';
import { AddHostedSecrets1798830100000 } from '../migrations/1798830100000-add-hosted-secrets.js';
import { AddTypedTools1798840000000 } from '../migrations/1798840000000-add-typed-tools.js';
import { CreateOperations1798840100000 } from '../migrations/1798840100000-create-operations.js';
import { CreateOwnCredentials1798850100000 } from '../migrations/1798850100000-create-own-credentials.js';
import { AddIdentityAssertions1798850200000 } from '../migrations/1798850200000-add-identity-assertions.js';
import { AddSignOnTokens1798850300000 } from '../migrations/1798850300000-add-sign-on-tokens.js';
import { AddClientKeys1798850400000 } from '../migrations/1798850400000-add-client-keys.js';
import { AddWorkloadsAndRotation1798850500000 } from '../migrations/1798850500000-add-workloads-and-rotation.js';
import { AddSecondFactors1798850600000 } from '../migrations/1798850600000-add-second-factors.js';
import { AddOperatorKeys1798850610000 } from '../migrations/1798850610000-add-operator-keys.js';
import { AgentEntity } from './agent.entity.js';
import { AssignmentEntity } from './assignment.entity.js';
import { ConnectionEntity } from './connection.entity.js';
import { ExpiryEntity } from './expiry.entity.js';
import { GroupEntity } from './group.entity.js';
import { IdentityEntity } from './identity.entity.js';
import { InspectionEntity } from './inspection.entity.js';
import { InvitationEntity } from './invitation.entity.js';
import { KeyEntity } from './key.entity.js';
import { MemberEntity } from './member.entity.js';
import { OperationEntity, ProviderChangeEntity } from './operation.entity.js';
import { OwnCredentialEntity } from './own-credential.entity.js';
import { ProviderEntity } from './provider.entity.js';
import { QuotaEntity } from './quota.entity.js';
import { RemovalEntity } from './removal.entity.js';
import { RuleEntity } from './rule.entity.js';
import { SinkEntity } from './sink.entity.js';
import { SlackAppEntity, SlackLinkEntity } from './slack.entity.js';
import { SsoEntity } from './sso.entity.js';
import { UserEntity } from './user.entity.js';
import { WebhookEntity } from './webhook.entity.js';
import { WorkspaceEntity } from './workspace.entity.js';

export const databaseLayout: DatabaseLayout = {
  schema: 'registry',
  entities: [
    AgentEntity,
    AssignmentEntity,
    GroupEntity,
    ExpiryEntity,
    KeyEntity,
    InvitationEntity,
    MemberEntity,
    RuleEntity,
    QuotaEntity,
    InspectionEntity,
    ConnectionEntity,
    OwnCredentialEntity,
    ProviderEntity,
    OperationEntity,
    ProviderChangeEntity,
    UserEntity,
    IdentityEntity,
    RemovalEntity,
    SinkEntity,
    SlackAppEntity,
    SlackLinkEntity,
    SsoEntity,
    WebhookEntity,
    WorkspaceEntity,
  ],
  migrations: [
    CreateRegistry1798675200000,
    AddSignIn1798700000000,
    AddAccounts1798710000000,
    AddConsole1798720000000,
    AddPolicyOrigins1798740000000,
    AddKeyOrigins1798741000000,
    AddInvitationOrigins1798742000000,
    AddConnectionKind1798750000000,
    AddWebhookOrigins1798760000000,
    AddPlainHeaders1798771000000,
    AddTokenLineage1798773500000,
    AddCredentialEndings1798802000000,
    AddKeyUse1798803000000,
    AddSignInSteps1798803010000,
    AddWebhookNames1798804000000,
    ExtendRules1798810000000,
    AddPausesAndExpiries1798810010000,
    CreateQuotas1798811000000,
    LimitPersonalConnections1798814000000,
    AddApprovalTimes1798812000000,
    AddSlack1798813000000,
    AddLabels1798821000000,
    CreateInspections1798820000000,
    AddEvidenceSettings1798822000000,
    CreateSinks1798823000000,
    AddPrograms1798830000000,
    AddHostedSecrets1798830100000,
    AddTypedTools1798840000000,
    CreateOperations1798840100000,
    CreateOwnCredentials1798850100000,
    AddIdentityAssertions1798850200000,
    AddSignOnTokens1798850300000,
    AddClientKeys1798850400000,
    AddWorkloadsAndRotation1798850500000,
    AddSecondFactors1798850600000,
    AddOperatorKeys1798850610000,
  ],
};
