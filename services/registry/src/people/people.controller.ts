import { Body, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { idSchema, pageOf, type PageQuery, pageQuerySchema } from '#admin/common.schema';
import {
  type AgentChoice,
  agentChoiceSchema,
  type CapabilityView,
  capabilityViewSchema,
  type InvitationView,
  invitationViewSchema,
  type IssuedInvitation,
  issuedInvitationSchema,
  type NewInvitation,
  newInvitationSchema,
  type NewPerson,
  newPersonSchema,
  type PersonPatch,
  personPatchSchema,
  type PersonView,
  personViewSchema,
  type RemovalQuery,
  removalQuerySchema,
  type Switch,
  switchSchema,
} from '#admin/people.schema';
import type { Page } from '#contracts/page';
import { type Actor, forbidden, oversees, ownMemberId } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { Operation, WorkspaceRoutes } from '../http/operation-decorator.js';
import { CapabilityService } from './capability.service.js';
import { InvitationService } from './invitation.service.js';
import { PersonService } from './person.service.js';

/** In a path, a person is an email address, an id, or "me". */
@WorkspaceRoutes()
export class PeopleController {
  constructor(
    private readonly people: PersonService,
    private readonly invitations: InvitationService,
    private readonly capabilities: CapabilityService,
  ) {}

  @Get('people')
  @Operation('manager', 'List people', pageOf(personViewSchema))
  list(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<PersonView>> {
    return this.people.list(actor, query);
  }

  @Post('people')
  @Operation(
    'admin',
    'Add a person who does not sign in, such as a user of a platform',
    personViewSchema,
    201,
  )
  create(
    @CurrentActor() actor: Actor,
    @Body({ schema: newPersonSchema }) input: NewPerson,
  ): Promise<PersonView> {
    return this.people.create(actor, input);
  }

  @Get('people/:person')
  @Operation('member', 'Get a person; members can get only "me"', personViewSchema)
  get(@CurrentActor() actor: Actor, @Param('person') person: string): Promise<PersonView> {
    return this.people.get(actor, named(actor, person));
  }

  @Patch('people/:person')
  @Operation('admin', "Change a person's role or groups", personViewSchema)
  update(
    @CurrentActor() actor: Actor,
    @Param('person') person: string,
    @Body({ schema: personPatchSchema }) patch: PersonPatch,
  ): Promise<PersonView> {
    return this.people.update(actor, named(actor, person), patch);
  }

  @Delete('people/:person')
  @Operation('admin', 'Remove a person with their keys, invitations, rules and personal servers')
  remove(
    @CurrentActor() actor: Actor,
    @Param('person') person: string,
    @Query({ schema: removalQuerySchema }) { handOverTo }: RemovalQuery,
  ): Promise<void> {
    return this.people.remove(actor, named(actor, person), handOverTo);
  }

  @Get('people/:person/agents')
  @Operation(
    'member',
    'List the agents that a personal key of yours may act through',
    pageOf(agentChoiceSchema),
  )
  listAgents(@CurrentActor() actor: Actor, @Param('person') person: string): Promise<Page<AgentChoice>> {
    return this.capabilities.listAgents(actor, named(actor, person));
  }

  @Get('people/:person/servers')
  @Operation('member', 'List the servers that are available to you', pageOf(capabilityViewSchema))
  listServers(@CurrentActor() actor: Actor, @Param('person') person: string): Promise<Page<CapabilityView>> {
    return this.capabilities.list(actor, named(actor, person));
  }

  @Put('people/:person/servers/:label')
  @Operation('member', 'Switch a server on or off for yourself', capabilityViewSchema)
  setSwitch(
    @CurrentActor() actor: Actor,
    @Param('person') person: string,
    @Param('label') label: string,
    @Body({ schema: switchSchema }) { on }: Switch,
  ): Promise<CapabilityView> {
    return this.capabilities.setSwitch(actor, named(actor, person), label, on);
  }

  @Get('invitations')
  @Operation('admin', 'List open invitations', pageOf(invitationViewSchema))
  listInvitations(
    @CurrentActor() actor: Actor,
    @Query({ schema: pageQuerySchema }) query: PageQuery,
  ): Promise<Page<InvitationView>> {
    return this.invitations.list(actor, query);
  }

  @Post('invitations')
  @Operation(
    'admin',
    'Make a one-time link by which a person joins and signs in',
    issuedInvitationSchema,
    201,
  )
  invite(
    @CurrentActor() actor: Actor,
    @Body({ schema: newInvitationSchema }) input: NewInvitation,
  ): Promise<IssuedInvitation> {
    return this.invitations.issue(actor, input);
  }

  @Delete('invitations/:id')
  @Operation('admin', 'Withdraw an invitation')
  withdraw(@CurrentActor() actor: Actor, @Param('id', { schema: idSchema }) id: string): Promise<void> {
    return this.invitations.withdraw(actor, id);
  }
}

function named(actor: Actor, person: string): string {
  if (person === 'me') return ownMemberId(actor);
  if (!oversees(actor)) throw forbidden('Members can ask only about "me".');
  return person;
}
