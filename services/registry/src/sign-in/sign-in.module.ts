import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { PeopleModule } from '../people/people.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { SecondFactorController } from './second-factor.controller.js';
import { SecondFactorService } from './second-factor.service.js';
import { SignInLinkService } from './sign-in-link.service.js';
import { SignInController } from './sign-in.controller.js';

/** The console's ways to sign in without an identity provider: a password, a link or an invitation, and a second factor. */
@Module({
  imports: [ChangesModule, PeopleModule, SessionsModule],
  controllers: [SignInController, SecondFactorController],
  providers: [SignInLinkService, SecondFactorService],
})
export class SignInModule {}
