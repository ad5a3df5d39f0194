import { Body, Controller, Delete, Get, Param, Post, Put, Query } from '@nestjs/common';
import { emailSchema } from '#admin/common.schema';
import {
  type ForceQuery,
  forceQuerySchema,
  type SignInMethods,
  signInMethodsSchema,
  type SsoInput,
  ssoInputSchema,
  type SsoPreview,
  ssoPreviewSchema,
  type SsoProposal,
  ssoProposalSchema,
  type SsoTest,
  ssoTestSchema,
  type SsoView,
  ssoViewSchema,
} from '#admin/sso.schema';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation } from '../http/operation-decorator.js';
import { IdentityService } from './identity.service.js';
import { PreviewService } from './preview.service.js';
import { SsoTestService } from './sso-test.service.js';
import { SsoService } from './sso.service.js';

@Controller(API)
export class SsoController {
  constructor(
    private readonly sso: SsoService,
    private readonly identities: IdentityService,
    private readonly previews: PreviewService,
    private readonly tests: SsoTestService,
  ) {}

  @Get('session/methods')
  @Operation('public', 'The ways in which people can sign in', signInMethodsSchema)
  methods(): Promise<SignInMethods> {
    return this.sso.methods();
  }

  @Get('sso')
  @Operation('operator', 'Get the settings of single sign-on', ssoViewSchema)
  get(): Promise<SsoView> {
    return this.sso.get();
  }

  @Put('sso')
  @Operation('operator', 'Set up single sign-on, or replace its settings', ssoViewSchema)
  set(
    @CurrentActor() actor: Actor,
    @Body({ schema: ssoInputSchema }) input: SsoInput,
    @Query({ schema: forceQuerySchema }) { force }: ForceQuery,
  ): Promise<SsoView> {
    return this.sso.set(actor, input, force === 'true');
  }

  @Post('sso/preview')
  @Operation(
    'operator',
    'See who would lose what by new settings of single sign-on, or by its end',
    ssoPreviewSchema,
  )
  preview(@Body({ schema: ssoProposalSchema }) { settings }: SsoProposal): Promise<SsoPreview> {
    return this.previews.of(settings ?? null);
  }

  @Post('sso/test')
  @Operation(
    'operator',
    'Begin a test sign-in with settings that are not saved. It changes nothing',
    ssoTestSchema,
  )
  test(@Body({ schema: ssoInputSchema }) input: SsoInput): Promise<SsoTest> {
    return this.tests.begin(input);
  }

  @Delete('sso')
  @Operation('operator', 'End single sign-on, which suspends everybody who used it')
  remove(
    @CurrentActor() actor: Actor,
    @Query({ schema: forceQuerySchema }) { force }: ForceQuery,
  ): Promise<void> {
    return this.sso.remove(actor, force === 'true');
  }

  @Delete('sso/identities/:email')
  @Operation('operator', 'Unlink an account, which is suspended until somebody signs in with its address')
  unlink(
    @CurrentActor() actor: Actor,
    @Param('email', { schema: emailSchema }) email: string,
  ): Promise<void> {
    return this.identities.unlink(actor, email);
  }
}
