import { Get, Param, Query } from '@nestjs/common';
import { pageOf } from '#admin/common.schema';
import { type Callable, type CallableQuery, callableQuerySchema, callableSchema } from '#admin/rule.schema';
import type { Page } from '#contracts/page';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { PolicyService } from './policy.service.js';

@WorkspaceRoutes('people')
export class CallableController {
  constructor(private readonly policy: PolicyService) {}

  @Get(':person/servers/:label/tools')
  @Operation('member', 'List the tools or scopes of a connection that you could call', pageOf(callableSchema))
  list(
    @CurrentActor() actor: Actor,
    @Param('person') person: string,
    @Param('label') label: string,
    @Query({ schema: callableQuerySchema }) { effects }: CallableQuery,
  ): Promise<Page<Callable>> {
    return this.policy.callable(actor, person, label, effects === 'true');
  }
}
