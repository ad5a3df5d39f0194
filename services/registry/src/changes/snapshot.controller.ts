import { Controller, type OnModuleInit } from '@nestjs/common';
import { type EntityManager, Not } from 'typeorm';
import { INSTANCE_CHAIN } from '#contracts/audit';
import {
  connectionSchema,
  customProviderSchema,
  groupSchema,
  inspectionSchema,
  memberSchema,
  ownCredentialSchema,
  quotaSchema,
  ruleSchema,
  slackAppSchema,
  type StateChange,
  webhookSchema,
  workspaceSchema,
} from '#contracts/state';
import { Database } from '#infrastructure/postgres/database';
import { RpcServer } from '#infrastructure/rpc/rpc-server';
import { asBackground } from '#infrastructure/work-origin';
import { AgentEntity, agentStates } from '../tables/agent.entity.js';
import { ConnectionEntity } from '../tables/connection.entity.js';
import { GroupEntity } from '../tables/group.entity.js';
import { InspectionEntity } from '../tables/inspection.entity.js';
import { KeyEntity, keyState } from '../tables/key.entity.js';
import { MemberEntity } from '../tables/member.entity.js';
import { OwnCredentialEntity } from '../tables/own-credential.entity.js';
import { ProviderEntity } from '../tables/provider.entity.js';
import { QuotaEntity } from '../tables/quota.entity.js';
import { RuleEntity } from '../tables/rule.entity.js';
import { SinkEntity, sinkState } from '../tables/sink.entity.js';
import { SlackAppEntity } from '../tables/slack.entity.js';
import { WebhookEntity } from '../tables/webhook.entity.js';
import { WorkspaceEntity } from '../tables/workspace.entity.js';

/** Gives the whole state to a follower that has just started or has missed a change. */
@Controller()
export class SnapshotController implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly rpc: RpcServer,
  ) {}

  onModuleInit(): void {
    const read = (manager: EntityManager): Promise<StateChange> =>
      this.database.requireKnownSchema(manager).then(() => readSnapshot(manager));
    this.rpc.handle('registry.snapshot', async () => ({
      body: JSON.stringify(await asBackground(() => this.database.acrossWorkspaces(read, 'REPEATABLE READ'))),
    }));
  }
}

async function readSnapshot(manager: EntityManager): Promise<StateChange> {
  const [{ value }] = await manager.query<[{ value: number }]>('SELECT value FROM registry.revision');
  return {
    revision: value,
    workspaces: workspaceSchema.array().parse(await manager.find(WorkspaceEntity)),
    members: memberSchema.array().parse(await manager.find(MemberEntity)),
    groups: groupSchema.array().parse(await manager.find(GroupEntity)),
    webhooks: webhookSchema.array().parse(await manager.find(WebhookEntity)),
    sinks: (await manager.find(SinkEntity)).map(sinkState),
    slackApps: slackAppSchema.array().parse(await manager.find(SlackAppEntity)),
    providers: customProviderSchema.array().parse(await manager.find(ProviderEntity)),
    connections: connectionSchema.array().parse(await manager.find(ConnectionEntity)),
    ownCredentials: ownCredentialSchema.array().parse(await manager.find(OwnCredentialEntity)),
    agents: await agentStates(manager, await manager.find(AgentEntity)),
    // Operator keys stay here, so that no executor can take one for a caller.
    keys: (await manager.findBy(KeyEntity, { workspace: Not(INSTANCE_CHAIN) })).map(keyState),
    inspections: inspectionSchema.array().parse(await manager.find(InspectionEntity)),
    quotas: quotaSchema.array().parse(await manager.find(QuotaEntity)),
    rules: ruleSchema.array().parse(await manager.find(RuleEntity)),
  };
}
