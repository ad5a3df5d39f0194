import type { ConnectionRef } from './catalogue.js';
import type { ErrorCode } from './errors.js';
import type { GrantView } from './grants.js';

/** Why a connection's calls fail. Its message holds nothing of any call, since managers read it. */
export interface Fault {
  /** `refused` is about the credential, and `outage` says that no request got through. */
  kind: 'refused' | 'outage' | 'failing';
  code: ErrorCode;
  message: string;
}

/** What real calls and sign-ins have shown of a connection since its URL or credential last changed. */
export interface CallHealth {
  hasWorked: boolean;
  /** `at` is when it was last seen, in milliseconds since 1970. */
  fault?: Fault & { at: number };
  /** The authorization server refuses the connection's own client. */
  clientFault?: Fault;
  /** Of the one grant of a connection that is signed in to for everybody. */
  grant?: GrantView['status'];
}

export interface HealthChanged extends ConnectionRef {
  /** Set if it concerns only this person's own sign-in. */
  memberId?: string;
}
