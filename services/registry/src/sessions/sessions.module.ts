import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { CodeService } from './code.service.js';
import { FactorSealer } from './factor-sealer.js';
import { PageSessionService } from './page-session.service.js';
import { PasswordService } from './password.service.js';
import { SessionService } from './session.service.js';
import { TicketService } from './ticket.service.js';

/** Passwords, the codes of second factors, and the sessions of people who have signed in. */
@Module({
  imports: [ChangesModule],
  providers: [
    CodeService,
    FactorSealer.provider,
    PageSessionService,
    PasswordService,
    SessionService,
    TicketService,
  ],
  exports: [CodeService, FactorSealer, PageSessionService, PasswordService, SessionService, TicketService],
})
export class SessionsModule {}
