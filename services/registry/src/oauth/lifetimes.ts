const DAY = 86_400;

/** The lifetimes are in seconds, and docs/reference/client-sign-in.md states them. */
export const lifetimes = {
  interaction: 900,
  code: 60,
  /** Clients with several windows or processes refresh at once, and one whose answer was lost tries again. */
  refreshGrace: 30,
  /** A process that is left open keeps the token that it read at its start, over a weekend too. */
  idleProcess: 7 * DAY,
  refreshToken: 30 * DAY,
  consent: 365 * DAY,
  unusedClient: DAY,
  /** This runs from the client's last token, and far outlasts it, since clients keep their registration to sign in again. */
  usedClient: 365 * DAY,
} as const;
