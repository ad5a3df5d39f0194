import { identityOf } from '#admin/hosted-programs';
import type { ProgramInput } from '#admin/hosted.schema';
import type { Effect } from '#contracts/state';
import {
  hasSameUrlAndAuth,
  mayHaveOtherTools,
  originOf,
  type Secrets,
  urlAndAuthOf,
} from './connection-credentials.js';
import { programOf } from './hosted-servers.js';
import { creation, patch, type Step, type Subject, subjectOf } from './step.js';
import { shapeSteps } from './tool-shapes.js';
import { type Connection, isSame, strictnessOf, withForcedNames } from './workspace-model.js';

type Settings = Omit<
  Connection,
  | 'kind'
  | 'url'
  | 'auth'
  | 'hasClientCertificate'
  | 'headers'
  | 'provider'
  | 'tenant'
  | 'risks'
  | 'labels'
  | 'forcedNames'
  | 'shapes'
  | 'forcedShapes'
  | keyof ProgramInput
>;

/** What is set by the name of a tool, each through a route of its own. */
const NAMED = ['risks', 'labels'] as const;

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
  hasClientCertificate,
  headers,
  provider,
  tenant,
  risks,
  labels,
  forcedNames,
  shapes,
  forcedShapes,
  command,
  args,
  env,
  allowedHosts,
  mounts,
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
    creation: [
      creation(subject, body),
      ...namedSteps(subject, { risks: {}, labels: {} }, after),
      ...shapeSteps(subject, {}, after),
    ],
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
  const hasNewSettings = Boolean(after.command) && mayHaveOtherTools(before, after);
  const namedChanges = [...NAMED, 'shapes' as const].filter(
    (field) => !isSame(before[field], after[field]),
  ).length;
  // New risk classes, labels or shapes tighten some calls and loosen others. One such change is safe; with a second, it is disabled meanwhile.
  const mustPause =
    hasMoved ||
    ((hasNewHeaders || hasNewSettings) && (circumstances.hasOtherTwoWayChange || namedChanges > 0)) ||
    circumstances.hasNewProvider ||
    (before.availability !== after.availability &&
      ![before, after].some(({ availability }) => availability === 'everyone')) ||
    namedChanges + Number(circumstances.hasOtherTwoWayChange) > 1;
  const between = {
    ...stricterOf(before, after, circumstances),
    enabled: before.enabled && after.enabled && !mustPause,
  };
  // A shared session goes only with a shared credential, so it ends before the credential changes or begins after.
  if (after.sessionMode === 'shared') between.sessionMode = before.sessionMode;

  const replaceUrlAndAuth: Step = {
    text: `set ${after.kind} ${label}: its ${after.command ? programWords(before, after) : 'URL or credential'}${before.auth?.type === 'oauth' ? ', which can end its sign-ins' : ''}`,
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
    // At another origin the old classes and labels only restrict, until they are set again.
    twoWay: [
      ...(hasSameUrlAndAuth(before, after)
        ? patch(subject, { headers: before.headers }, { headers: after.headers })
        : [replaceUrlAndAuth]),
      ...namedSteps(subject, hasMoved ? { risks: {}, labels: unwanted(before, after) } : before, after),
      ...shapeSteps(subject, before, after, mayHaveOtherTools(before, after)),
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
    // No statement goes to a URL or a session that is about to be replaced.
    assertIdentity: before.assertIdentity && after.assertIdentity,
    // The new pick may name operations that the provider has yet to get.
    listedOperations: before.listedOperations,
    allowedTools: old && fresh ? fresh.filter((name) => old.includes(name)) : (old ?? fresh),
    acceptChanges: after.acceptChanges === 'automatic' ? before.acceptChanges : after.acceptChanges,
  };
}

/** The labels that are not wanted, so that those are taken away and all others are set again. */
function unwanted({ labels }: Connection, after: Connection): Connection['labels'] {
  return Object.fromEntries(
    Object.entries(labels).filter(([name, each]) => !isSame(each, after.labels[name])),
  );
}

function namedSteps(
  subject: Subject,
  before: Pick<Connection, 'risks' | 'labels'>,
  after: Connection,
): Step[] {
  return NAMED.flatMap((field) => {
    const names = Object.keys({ ...before[field], ...after[field] });
    const unset = Object.fromEntries(names.map((name) => [name, null]));
    return patch(
      {
        ...subject,
        noun: `the ${field === 'risks' ? 'risk classes' : field} of ${subject.noun}`,
        path: `${subject.path}/${field}`,
        origin: [...subject.origin, field],
      },
      withForcedNames<unknown>({ ...unset, ...before[field] }, after.forcedNames),
      withForcedNames<unknown>({ ...unset, ...after[field] }, after.forcedNames),
    );
  });
}

function programWords(before: Partial<Connection>, after: Connection): string {
  const stored = programOf(before);
  const isAnother = stored && identityOf(stored) !== identityOf(programOf(after)!);
  return isAnother ? 'program, to another one, which gets other homes' : 'program';
}
