import type { JWTPayload } from 'jose';
import { hasLapsed, type Key, type Workload } from '#contracts/state';
import { hasAudience, isTokenOf } from '#contracts/workload-tokens';
import type { StateIndex } from '#infrastructure/state/state-index';

/** The one identity that a token can stand for. It is the oldest that fits, so a later one takes and blocks nothing. */
export function identityFor(state: StateIndex, claims: JWTPayload, workspace?: string): Key | undefined {
  const isMeant = (key: Key): boolean =>
    workspace === undefined ? !key.workload!.needsWorkspace : key.workspace === workspace;
  const ageOf = ({ workload, id }: Key): string => workload!.registeredAt + id;
  return ofIssuer(state, claims)
    .filter((key) => isTokenOf(claims, key.workload!) && !hasLapsed(key) && isMeant(key))
    .sort((one, other) => (ageOf(one) < ageOf(other) ? -1 : 1))[0];
}

/** Whose log should count a token that fits no identity: the workspace that alone has the nearest ones. */
export function nearestTo(
  state: StateIndex,
  claims: JWTPayload,
  workspace?: string,
): { workspace: string; key?: Key } | undefined {
  const hasSubject = ({ subject }: Workload): boolean => claims.sub === subject;
  const isAddressed = ({ audience }: Workload): boolean => hasAudience(claims, audience);
  const hasBoth = (workload: Workload): boolean => hasSubject(workload) && isAddressed(workload);
  const same = ofIssuer(state, claims);
  const among = (keys: Key[], fits: (workload: Workload) => boolean): Key[] =>
    keys.filter((key) => key.workspace === (workspace ?? key.workspace) && fits(key.workload!));

  const exact = among(same, hasBoth);
  const nearest =
    same.length === 0
      ? among([...state.workloads.values()], hasBoth)
      : [exact, among(same, hasSubject), among(same, isAddressed), among(same, () => true)].find(
          (keys) => keys.length > 0,
        );
  const first = nearest?.[0];
  if (!first || nearest.some((key) => key.workspace !== first.workspace)) return undefined;
  return { workspace: first.workspace, key: exact[0] };
}

function ofIssuer(state: StateIndex, { iss }: JWTPayload): Key[] {
  return typeof iss === 'string' ? [...state.workloads.group(iss).values()] : [];
}
