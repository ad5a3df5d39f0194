import type { CookieSerializeOptions } from '@fastify/cookie';
import { Body, Controller, Delete, Get, Post, Put, Req, Res } from '@nestjs/common';
import { ApiParam } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import {
  type Acceptance,
  acceptanceSchema,
  type InvitationPreview,
  invitationPreviewSchema,
  type InvitationToken,
  invitationTokenSchema,
  type LinkSignIn,
  linkSignInSchema,
  type NewSignInLink,
  newSignInLinkSchema,
  type PasswordChange,
  passwordChangeSchema,
  type SessionView,
  sessionViewSchema,
  type SignIn,
  type SignInLink,
  signInLinkSchema,
  signInSchema,
} from '#admin/sign-in.schema';
import { hashKey } from '#contracts/keys';
import { Settings } from '#infrastructure/settings';
import type { Actor } from '../access/actor.js';
import { CurrentActor } from '../http/admin-request.js';
import { API, Operation } from '../http/operation-decorator.js';
import { InvitationService } from '../people/invitation.service.js';
import { CodeService } from '../sessions/code.service.js';
import { PasswordService } from '../sessions/password.service.js';
import { cookieFor, SESSION_COOKIE, SESSION_SECONDS } from '../sessions/session-cookie.js';
import { SessionService, type SignInMethod } from '../sessions/session.service.js';
import type { UserEntity } from '../tables/user.entity.js';
import { SignInLinkService } from './sign-in-link.service.js';

@Controller(API)
export class SignInController {
  private readonly cookie: CookieSerializeOptions;

  constructor(
    settings: Settings,
    private readonly passwords: PasswordService,
    private readonly codes: CodeService,
    private readonly sessions: SessionService,
    private readonly invitations: InvitationService,
    private readonly links: SignInLinkService,
  ) {
    this.cookie = cookieFor(settings.TOOLGATE_ADMIN_URL);
  }

  @Post('session')
  @Operation('public', 'Sign in with a password', sessionViewSchema)
  async signIn(
    @Body({ schema: signInSchema }) { email, password, code }: SignIn,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SessionView> {
    const user = await this.passwords.check(email, password);
    await this.codes.check(user, code);
    return this.openSession(user, reply);
  }

  @Post('session/link')
  @Operation('public', 'Sign in with the token of a one-time link', sessionViewSchema)
  async signInByLink(
    @Body({ schema: linkSignInSchema }) input: LinkSignIn,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SessionView> {
    const { user, method, parentId } = await this.links.redeem(input);
    return this.openSession(user, reply, method, parentId);
  }

  @Post('workspaces/:workspace/sign-in-links')
  @ApiParam({ name: 'workspace', type: String })
  @Operation(
    'operator',
    'Make a link that signs a person in once, within an hour, without a password',
    signInLinkSchema,
    201,
  )
  issueLink(
    @CurrentActor() actor: Actor,
    @Body({ schema: newSignInLinkSchema }) input: NewSignInLink,
  ): Promise<SignInLink> {
    return this.links.issue(actor, input);
  }

  @Get('session')
  @Operation('signed_in', 'Who is signed in, and their workspaces', sessionViewSchema)
  current(@CurrentActor() { userId, sessionHash }: Actor): Promise<SessionView> {
    return this.sessions.view(userId!, sessionHash!);
  }

  @Delete('session')
  @Operation('public', 'Sign out')
  async signOut(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    await this.sessions.close(request.cookies[SESSION_COOKIE] ?? '');
    reply.clearCookie(SESSION_COOKIE, this.cookie);
  }

  @Put('session/password')
  @Operation('signed_in', 'Set or change your password, which ends your other sessions', sessionViewSchema)
  async changePassword(
    @CurrentActor() { name: email, userId, sessionHash }: Actor,
    @Body({ schema: passwordChangeSchema }) { password, newPassword }: PasswordChange,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SessionView> {
    if (!password) {
      const hash = await this.passwords.hashOfNew(newPassword);
      const user = await this.sessions.setPasswordAfterLink(userId!, sessionHash!, hash);
      await this.passwords.forgetAttempts(email);
      return this.openSession(user, reply);
    }
    const user = await this.passwords.check(email, password);
    await this.sessions.setPassword(user, sessionHash!, await this.passwords.hashOfNew(newPassword));
    return this.openSession(user, reply);
  }

  @Post('invitations/inspect')
  @Operation('public', 'See what an invitation is for', invitationPreviewSchema)
  inspect(@Body({ schema: invitationTokenSchema }) { token }: InvitationToken): Promise<InvitationPreview> {
    return this.invitations.preview(token);
  }

  @Post('invitations/accept')
  @Operation('public', 'Accept an invitation, and sign in', sessionViewSchema)
  async accept(
    @Body({ schema: acceptanceSchema }) input: Acceptance,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SessionView> {
    return this.openSession(await this.invitations.accept(input), reply);
  }

  private async openSession(
    user: UserEntity,
    reply: FastifyReply,
    method?: SignInMethod,
    parentId?: string | null,
  ): Promise<SessionView> {
    const token = await this.sessions.open(user, method, parentId);
    reply.setCookie(SESSION_COOKIE, token, { ...this.cookie, maxAge: SESSION_SECONDS });
    return this.sessions.view(user.id, hashKey(token));
  }
}
