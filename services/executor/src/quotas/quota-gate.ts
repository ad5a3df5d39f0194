import { Injectable } from '@nestjs/common';
import { ToolgateError } from '#contracts/errors';
import { objectOf } from '#contracts/json';
import { inBackground, log } from '#infrastructure/log';
import { StateFollower } from '#infrastructure/state/state-follower';
import { within } from '#infrastructure/timing';
import { canFit, type Demand, demandsOf } from '#policy/quota-demands';
import type { AuditEntry } from '../calls/audit-entry.js';
import type { CallContext } from '../calls/call-context.js';
import { type ApprovedCall, type Call, followedTask, reviewableMethods } from '../calls/call.js';
import { type Charge, LedgerService } from './ledger.service.js';
import { refusalForGood, refusalForNow, refusalUnchecked } from './quota-refusal.js';

/** How long a call waits for quotas that only observe it. */
const OBSERVE_MS = 1000;
const NONE: Demand[] = [];

const isEnforced = ({ quota }: Demand): boolean => quota.mode !== 'observe';

/** Lets a call pass its quotas, or refuses it. */
@Injectable()
export class QuotaGate {
  constructor(
    private readonly state: StateFollower,
    private readonly ledger: LedgerService,
  ) {}

  /** Under the present state, since the call may have waited. Completions and subscriptions are not counted. */
  demandsOf(call: Call): Demand[] {
    const { caller, connection, target, params, method, source } = call;
    const quotas = this.state.index.quotas.group(caller.workspace);
    if (quotas.size === 0 || !call.takesRules || followedTask(call)) return NONE;
    if (source.kind !== 'proxy' && !reviewableMethods.has(method)) return NONE;
    return demandsOf(quotas.values(), {
      principal: caller.refreshed() ?? caller,
      connection: caller.current(connection) ?? connection,
      target,
      args: objectOf(params.arguments),
      now: Date.now(),
    });
  }

  /** Throws if a quota would refuse the call however long it waited. */
  requireFit({ target }: Call, demands: Demand[], audit: AuditEntry): void {
    const misfit = demands.find((demand) => isEnforced(demand) && !canFit(demand));
    if (!misfit) return;
    audit.setQuota(misfit.quota);
    throw refusalForGood(misfit, target);
  }

  async charge(call: ApprovedCall, demands: Demand[], context: CallContext): Promise<ApprovedCall> {
    const { audit } = context;
    this.requireFit(call, demands, audit);
    const charging = this.ledger.charge(call.caller, demands, call.receipt);
    const charge = await (demands.some(isEnforced) ? orRefusal(charging) : ifPrompt(charging));
    context.onOutcome(({ answer }) => {
      if (!(answer instanceof ToolgateError) || answer.ran !== 'no') return;
      // Before the client is answered, so that its next try finds the room.
      if (charge) return charge.giveBack?.();
      inBackground(
        'give back a charge',
        charging.then((late) => late.giveBack?.()),
      );
    });

    const shortages = charge?.shortages ?? [];
    for (const demand of [...demands.filter((each) => !canFit(each)), ...shortages])
      if (!isEnforced(demand)) audit.addObservation({ quotaId: demand.quota.id, effect: 'block' });
    const [longest] = shortages.filter(isEnforced).sort((one, other) => other.waitMs - one.waitMs);
    if (!longest) return { ...call, isCharged: true };
    audit.setQuota(longest.quota);
    throw refusalForNow(longest);
  }
}

function orRefusal(charging: Promise<Charge>): Promise<Charge> {
  return charging.catch((error: unknown) => {
    if (!(error instanceof ToolgateError)) log.warn({ err: error }, 'Could not charge a quota');
    throw refusalUnchecked(error);
  });
}

/** Quotas that only observe must not stop a call, whatever becomes of PostgreSQL. */
function ifPrompt(charging: Promise<Charge>): Promise<Charge | undefined> {
  return within(OBSERVE_MS, charging).catch(() => undefined);
}
