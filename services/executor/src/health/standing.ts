import type { Fault } from '#contracts/call-health';

const FAILURES_TO_TURN = 3;
/** If nobody's call has worked for this long, one caller's failures are all that there is to go by. */
const LONE_PATIENCE_MS = 60_000;

/** A sign that something is wrong with a connection. */
export interface Symptom extends Fault {
  /** No caller can cause it by what they send. */
  isCertain?: boolean;
}

/** How one call went. Without a symptom, the upstream has dealt with it. */
export interface Observation {
  at: number;
  /** Missing if it was no caller's doing. */
  caller?: string;
  symptom?: Symptom;
  /** It may be about the caller's own account, so it counts only if another caller sees it too. */
  needsWitness?: boolean;
}

/** What the calls so far add up to. */
export interface Standing {
  worked?: { at: number; caller?: string };
  /** The failures since then. Two of their callers are enough to know. */
  streak?: { count: number; since: number; at: number; callers: string[]; isCertain?: boolean };
  fault?: Fault;
}

/** Replicas report in any order, so the time of an observation decides and not its turn. */
export function standingAfter(standing: Standing, observation: Observation): Standing {
  const { worked, streak } = standing;
  const { at, caller, symptom } = observation;
  if (at < (worked?.at ?? 0)) return standing;
  if (!symptom)
    return streak && at < streak.at ? withLateSuccess(standing, observation) : { worked: { at, caller } };

  const longer = {
    count: (streak?.count ?? 0) + 1,
    since: streak?.since ?? at,
    at: Math.max(at, streak?.at ?? 0),
    callers: [...new Set([...(streak?.callers ?? []), ...(caller ? [caller] : [])])].slice(0, 2),
    isCertain: streak?.isCertain || symptom.isCertain,
  };
  const { isCertain, ...fault } = symptom;
  const isRepeated = fault.kind === 'refused' || longer.count >= FAILURES_TO_TURN;
  const worksForAnother =
    worked?.caller !== undefined && worked.caller !== caller && at - longer.since < LONE_PATIENCE_MS;
  const isGeneral = longer.callers.length > 1 || !(observation.needsWitness || worksForAnother);
  return { worked, streak: longer, fault: isCertain || (isRepeated && isGeneral) ? fault : standing.fault };
}

/** A success from before the failures can show that those are one caller's, although they were stored first. */
function withLateSuccess(standing: Standing, { at, caller }: Observation): Standing {
  const { since, at: latest, callers, isCertain } = standing.streak!;
  if (at > since) return standing;
  const isAnothers = caller !== undefined && callers.length === 1 && callers[0] !== caller;
  const isExcused = isAnothers && !isCertain && latest - since < LONE_PATIENCE_MS;
  return { ...standing, worked: { at, caller }, fault: isExcused ? undefined : standing.fault };
}
