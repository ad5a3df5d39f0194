import { ScriptedUpstream } from '#testing/scripted-upstream';
import { PASSWORD } from '#testing/test-person';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';

/** The person whom platforms act for. Both workspaces know her, so that a foreign platform's request is valid too. */
const PLATFORM_USER = 'user@example.com';

const bearer = (key) => ({ authorization: `Bearer ${key}` });

/** A workspace with someone of each role and a key of each kind. An actor is `{ headers, person? }`. */
async function populate() {
  const workspace = await TestWorkspace.create();
  const [admin, powerUser, member, auditor] = await Promise.all(
    ['admin', 'power_user', 'member', 'auditor'].map((role) => workspace.invite(role)),
  );
  await workspace.api('POST /groups', { name: 'users' });
  await workspace.api('POST /people', { email: PLATFORM_USER, groups: ['users'] });
  await workspace.api('POST /agents', { name: 'bot' });
  await workspace.api('POST /agents', { name: 'helper', kind: 'base' });

  const key = async (body, by = workspace) => bearer((await by.api('POST /keys', body)).key);
  const platformKey = async (canDecide) => ({
    ...(await key({ kind: 'platform', agents: ['helper'], groups: ['users'], canDecide })),
    'x-toolgate-agent': 'helper',
    'x-toolgate-person': PLATFORM_USER,
  });
  const signedIn = (person) => ({ headers: { cookie: person.cookie }, person });
  const actors = {
    admin: signedIn(admin),
    powerUser: signedIn(powerUser),
    member: signedIn(member),
    auditor: signedIn(auditor),
    auditorsManagementKey: { headers: await key({ kind: 'management' }, auditor), person: auditor },
    managementKey: { headers: await key({ kind: 'management' }) },
    membersManagementKey: { headers: await key({ kind: 'management' }, member), person: member },
    agentKey: { headers: await key({ kind: 'agent', agent: 'bot' }) },
    webhookKey: { headers: await key({ kind: 'webhook', agent: 'bot' }) },
    personalKey: { headers: await key({ kind: 'personal' }, member) },
    platformKey: { headers: await platformKey(false) },
    decidingPlatformKey: { headers: await platformKey(true) },
  };
  return { workspace, actors };
}

/** Everybody who tries the routes, and the workspace that they try them on. */
export async function assembleCast() {
  const [{ workspace, actors }, foreign] = await Promise.all([populate(), populate()]);
  const upstream = await ScriptedUpstream.start({
    tools: { look: () => 'it ran', pay: () => 'it ran', audit: () => 'it ran' },
  });
  await workspace.addServer('bank', upstream.url, { availability: 'everyone', acceptChanges: 'manual' });
  await workspace.api('PATCH /servers/bank/risks', { look: 'read', audit: 'read' });
  await workspace.api('POST /rules', { connection: 'bank', target: 'audit', effect: 'review' });
  return {
    workspace,
    upstream,
    actors: {
      nobody: { headers: {} },
      unknownKey: { headers: bearer('tg_agent_unknown') },
      adminKey: { headers: bearer(workspace.stack.adminKey) },
      ...actors,
      foreignAdmin: foreign.actors.admin,
      foreignManagementKey: foreign.actors.managementKey,
      foreignAgentKey: foreign.actors.agentKey,
      foreignWebhookKey: foreign.actors.webhookKey,
      foreignPersonalKey: foreign.actors.personalKey,
      foreignPlatformKey: foreign.actors.decidingPlatformKey,
    },
  };
}

export async function signInAgain({ workspace, actors }) {
  for (const actor of Object.values(actors).filter(({ headers }) => headers.cookie)) {
    const { headers } = await requestJson(`${workspace.stack.adminUrl}/api/v1/session`, undefined, 'POST', {
      email: actor.person.email,
      password: PASSWORD,
    });
    actor.headers.cookie = headers.getSetCookie()[0].split(';')[0];
  }
}
