import type { IdentityView } from '#admin/workload.schema';
import { type AdminApi, route } from '../api/admin-api.js';
import type { WorkspaceFile } from './file.schema.js';
import type { IdentityEntry } from './identity.schema.js';
import type { Fault } from './source-file.js';
import type { Step } from './step.js';
import { type Identity, isSame, type Workspace } from './workspace-model.js';

export const titleOfIdentity = ({ agent, issuer, subject, audience }: Identity): string =>
  `${subject} from ${issuer} for ${audience}, as ${agent}`;

export const trustOf = ({ ca, jwks }: IdentityEntry): Record<string, unknown> => ({
  ca: ca ?? null,
  jwks: jwks ?? null,
});

export async function readIdentities(api: AdminApi): Promise<Identity[]> {
  return (await api.list<IdentityView>('/identities')).map(({ ca, jwks, ...view }) => {
    const { id, agent, issuer, subject, audience } = view;
    return {
      id,
      agent,
      issuer,
      subject,
      audience,
      ca: ca ?? undefined,
      jwks: jwks ? JSON.stringify(jwks) : undefined,
    };
  });
}

/** `agents` are the wanted ones. An identity ends with its agent, and when that is no longer bound. */
export function wantedIdentities(
  file: WorkspaceFile,
  live: Workspace,
  agents: Workspace['agents'],
): { identities: Identity[]; faults: Fault[] } {
  const identities = (live.identities ?? []).filter(
    ({ agent }) => agents.get(agent)?.kind === 'bound' && !file.agents?.get(agent)?.identities,
  );
  const faults: Fault[] = [];
  const claimsOf = ({ issuer, subject, audience }: IdentityEntry): string[] => [issuer, subject, audience];
  for (const [agent, { kind, identities: entries = [] }] of file.agents ?? [])
    for (const [index, entry] of entries.entries()) {
      const path = ['agents', agent, 'identities', index];
      const twin = identities.find((other) => isSame(claimsOf(other), claimsOf(entry)));
      if (kind !== 'bound') faults.push({ path, message: 'only a bound agent has identities' });
      else if (twin) faults.push({ path, message: `the agent ${twin.agent} has this identity already` });
      else identities.push({ ...entry, agent });
    }
  return { identities, faults };
}

export function identitySteps(
  live: Workspace,
  wanted: Workspace,
): Record<'tightening' | 'loosening', Step[]> {
  const [before, after] = [live, wanted].map(
    ({ identities = [] }) => new Map(identities.map((each) => [titleOfIdentity(each), each])),
  ) as [Map<string, Identity>, Map<string, Identity>];
  return {
    tightening: [...before].flatMap(([title, old]) => (after.has(title) ? [] : [removal(old)])),
    loosening: [...after].flatMap(([title, identity]) => {
      const old = before.get(title);
      return old && isSame(trustOf(old), trustOf(identity)) ? [] : [addition(identity, old)];
    }),
  };
}

function removal(identity: Identity): Step {
  return {
    text: `delete identity ${titleOfIdentity(identity)}`,
    origin: ['agents', identity.agent, 'identities'],
    run: (api) => api.request('DELETE', pathOf(identity, identity.id!)),
    undo: (api) => api.request('POST', pathOf(identity), bodyOf(identity)),
  };
}

function addition(identity: Identity, old?: Identity): Step {
  let made: IdentityView;
  return {
    text: `${old ? 'set the keys of' : 'create'} identity ${titleOfIdentity(identity)}`,
    origin: ['agents', identity.agent, 'identities'],
    run: async (api) => (made = await api.request('POST', pathOf(identity), bodyOf(identity))),
    undo: (api) =>
      old ? api.request('POST', pathOf(old), bodyOf(old)) : api.request('DELETE', pathOf(identity, made.id)),
  };
}

const pathOf = ({ agent }: Identity, ...id: string[]): string => route('agents', agent, 'identities', ...id);

function bodyOf({ id, agent, jwks, ...fields }: Identity): object {
  return { ...fields, jwks: jwks && (JSON.parse(jwks) as unknown) };
}
