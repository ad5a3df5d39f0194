import type { Effect } from '#contracts/state';
import { hasSameUrlAndAuth, originOf, type Secrets, urlAndAuthOf } from './connection-credentials.js';
import { creation, patch, type Step, type Subject, subjectOf } from './step.js';
import { type Connection, isSame, strictnessOf, withForcedNames } from './workspace-model.js';

type Settings = Omit<
  Connection,
  'kind' | 'url' | 'auth' | 'headers' | 'provider' | 'tenant' | 'risks' | 'forcedRisks'
>;

export interface ConnectionSteps {
  /** Whether the connection is disabled between the tightening and the loosening. */
  isOff: boolean;
  tightening: Step[];
  creation: Step[];
  twoWay: Step[];
  loosening: Step[];
}

interface Circumstances {
  /** The workspace's default between the tightening and the loosening. */
  defaultEffect: Effect;
  /** Whether another step, such as a change of an agent's kind, can both tighten and loosen calls to any connection. */
  hasOtherTwoWayChange: boolean;
  hasNewProvider: boolean;
  hasWorkspaceRules: boolean;
  secrets: Secrets;
}

const settingsOf = ({
  kind,
  url,
  auth,
  headers,
  provider,
  tenant,
  risks,
  forcedRisks,
  ...settings
}: Connection): Settings => settings;

/** A new connection is created disabled, and is enabled once its rules stand. */
export function newConnectionSteps(label: string, after: Connection, secrets: Secrets): ConnectionSteps {
  const subject = subjectOf(after.kind, label);
  const settings = { ...settingsOf(after), enabled: false };
  const { provider, tenant, headers } = after;
  const body = {
    label,
    provider,
    tenant: tenant ?? undefined,
    headers,
    ...settings,
    ...urlAndAuthOf(label, after, undefined, secrets),
  };
  return {
    isOff: true,
    tightening: [],
    creation: [creation(subject, body), ...riskSteps(subject, {}, after)],
    twoWay: [],
    loosening: patch(subject, settings, settingsOf(after)),
  };
}

export function changedConnectionSteps(
  label: string,
  before: Connection,
  after: Connection,
  circumstances: Circumstances,
): ConnectionSteps {
  const subject = subjectOf(after.kind, label);
  const hasMoved = originOf(before) !== originOf(after);
  const hasNewHeaders = !isSame(before.headers, after.headers);
  // New risk classes tighten some calls and loosen others. One such change is safe; with a second, it is disabled meanwhile.
  const mustPause =
    hasMoved ||
    (hasNewHeaders && (circumstances.hasOtherTwoWayChange || !isSame(before.risks, after.risks))) ||
    circumstances.hasNewProvider ||
    (before.availability !== after.availability &&
      ![before, after].some(({ availability }) => availability === 'everyone')) ||
    (circumstances.hasOtherTwoWayChange && !isSame(before.risks, after.risks));
  const between = {
    ...stricterOf(before, after, circumstances),
    enabled: before.enabled && after.enabled && !mustPause,
  };
  // A shared session goes only with a shared credential, so it ends before the credential changes or begins after.
  if (after.sessionMode === 'shared') between.sessionMode = before.sessionMode;

  const replaceUrlAndAuth: Step = {
    text: `set ${after.kind} ${label}: its URL or credential${before.auth?.type === 'oauth' ? ', which can end its sign-ins' : ''}`,
    origin: subject.origin,
    run: (api) =>
      api.request('PATCH', subject.path, {
        ...urlAndAuthOf(label, after, before, circumstances.secrets),
        // In the same request, since a header may be moving into or out of `auth`.
        headers: hasNewHeaders ? after.headers : undefined,
      }),
  };
  return {
    isOff: !between.enabled,
    tightening: patch(subject, settingsOf(before), between),
    creation: [],
    // At another origin the old classes only restrict, until a tool is classed again.
    twoWay: [
      ...(hasSameUrlAndAuth(before, after)
        ? patch(subject, { headers: before.headers }, { headers: after.headers })
        : [replaceUrlAndAuth]),
      ...riskSteps(subject, hasMoved ? {} : before.risks, after),
    ],
    loosening: patch(subject, between, settingsOf(after)),
  };
}

/** Settings under which nothing is allowed that either of these forbids. */
function stricterOf(
  before: Connection,
  after: Connection,
  { defaultEffect: workspaceDefault, hasWorkspaceRules }: Circumstances,
): Settings {
  const strictness = ({ defaultEffect }: Connection): number =>
    strictnessOf({ effect: defaultEffect ?? workspaceDefault });
  const { defaultEffect } = strictness(after) >= strictness(before) ? after : before;
  // A default of its own also keeps the workspace's rules from permitting anything there.
  const needsOwn = hasWorkspaceRules && Boolean(before.defaultEffect ?? after.defaultEffect);
  const [old, fresh] = [before.allowedTools, after.allowedTools];
  return {
    ...settingsOf(after),
    availability: after.availability === 'everyone' ? before.availability : after.availability,
    defaultEffect: defaultEffect ?? (needsOwn ? workspaceDefault : null),
    allowedTools: old && fresh ? fresh.filter((name) => old.includes(name)) : (old ?? fresh),
    acceptChanges: after.acceptChanges === 'automatic' ? before.acceptChanges : after.acceptChanges,
  };
}

function riskSteps(
  subject: Subject,
  before: Connection['risks'],
  { risks: after, forcedRisks }: Connection,
): Step[] {
  const unclassed = Object.fromEntries(Object.keys({ ...before, ...after }).map((name) => [name, null]));
  return patch(
    {
      ...subject,
      noun: `the risk classes of ${subject.noun}`,
      path: `${subject.path}/risks`,
      origin: [...subject.origin, 'risks'],
    },
    withForcedNames({ ...unclassed, ...before }, forcedRisks),
    withForcedNames({ ...unclassed, ...after }, forcedRisks),
  );
}
