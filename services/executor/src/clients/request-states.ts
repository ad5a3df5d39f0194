import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { digestJson } from '#contracts/json';
import { Sealer } from '#infrastructure/vault/sealer';
import { essentialParams } from '../calls/call-identity.js';
import type { Call, Claim } from '../calls/call.js';

const STATE_LIFETIME_MS = 3600_000;

/** What a 2026 client's `requestState` holds: a 2026 upstream's own state, or where a live call is parked. */
export interface RequestState {
  upstream?: string;
  parked?: { replica: string; id: string };
  /** The run of a stored call that the retry goes on with. */
  claim?: Claim;
  /** Spares the retry of a call that is not stored a second charge to its quotas. */
  receipt?: string;
}

/** Seals and opens the `requestState` of 2026 clients. */
@Injectable()
export class RequestStates {
  constructor(private readonly sealer: Sealer) {}

  /** An upstream sees all callers as one, so it is here that state is bound to its caller and request. */
  seal(call: Call, state: RequestState): string {
    return this.sealer.seal(purposeOf(call), { ...state, expiresAt: Date.now() + STATE_LIFETIME_MS });
  }

  open(call: Call, token: unknown): RequestState {
    if (token === undefined) return {};
    const state =
      typeof token === 'string' &&
      this.sealer.open<RequestState & { expiresAt: number }>(purposeOf(call), token);
    if (state && state.expiresAt > Date.now()) return state;
    throw new ToolgateError(
      'invalid_request',
      'The requestState has expired, or belongs to another request or caller.',
    );
  }
}

function purposeOf({ caller, connection, method, params }: Call): string {
  return `request-state ${digestJson([caller.id, connection.id, method, essentialParams(params)])}`;
}
