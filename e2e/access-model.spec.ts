import { createHash } from 'node:crypto';
import { ScriptedUpstream } from '#testing/scripted-upstream';
import { acceptInvitation } from '#testing/test-person';
import { requestJson } from '#testing/request-json';
import { TestWorkspace } from '#testing/test-workspace';
import { AccessModel } from './access/access-model.js';
import { ApprovalModel } from './access/approval-model.js';

/** For a longer search, as in MODEL_SEEDS=100-200. */
const [FIRST_SEED, LAST_SEED] = (process.env.MODEL_SEEDS ?? '1-3').split('-').map(Number);
const STEPS = 120;
const ROLES = ['admin', 'admin', 'power_user', 'member'];
const AGENTS = ['one', 'two'];

const groupsOf = (inTeam) => (inTeam === undefined ? undefined : inTeam ? ['Team'] : []);

/** One workspace and its model, which are given the same random operations. */
class Run {
  model = new AccessModel();
  trace = [];

  constructor(workspace, seed, paid) {
    this.paid = paid;
    this.workspace = workspace;
    this.randomness = Buffer.from(String(seed));
    this.emails = ['ann', 'bob', 'cy', 'di'].map((name) => `${name}@${workspace.id}.example`);
    this.operator = { isOperator: true, credentials: workspace.stack.adminKey, title: 'the admin key' };
  }

  pick(choices) {
    this.randomness = createHash('sha256').update(this.randomness).digest();
    return choices[this.randomness.readUInt32BE() % choices.length];
  }

  /** Mostly one that can succeed, so that a run gets somewhere. */
  mostly(choices, isPromising) {
    const promising = choices.filter(isPromising);
    return this.pick(
      promising.length > 0 && this.pick([true, true, true, true, false]) ? promising : choices,
    );
  }

  actor(isPromising = (actor) => this.model.roleOf(actor) === 'admin') {
    const { sessions, keys } = this.model;
    return this.mostly(
      [this.operator, ...sessions, ...keys.filter(({ kind }) => kind === 'management')],
      isPromising,
    );
  }

  member() {
    return this.mostly(this.emails, (email) => this.model.people.has(email));
  }

  maker() {
    const makers = this.model.keys
      .filter((key) => !key.person && this.model.stands(key))
      .map(({ maker }) => maker?.email);
    return this.mostly(this.emails, (email) => makers.includes(email));
  }

  heir(leaver) {
    const heir = this.mostly(
      this.emails,
      (email) => email !== leaver && this.model.people.get(email)?.role === 'admin',
    );
    return this.pick([undefined, heir]);
  }

  /** Gives the answer's body if the request was allowed, as the model has said that it would be. */
  async send(actor, route, body, isAllowed) {
    this.trace.push(`${actor.title}: ${route} ${JSON.stringify(body) ?? ''}`);
    const answer = await this.workspace.request(route, body, actor.credentials);
    expect(answer.status < 300 ? 'allowed' : answer.status < 500 ? 'refused' : answer.text).toBe(
      isAllowed ? 'allowed' : 'refused',
    );
    return isAllowed && answer.body;
  }

  async invite(actor = this.actor(), email = this.pick(this.emails), terms = undefined) {
    const { role, inTeam, isReset } = terms ?? {
      role: this.pick([undefined, ...ROLES]),
      inTeam: this.pick([undefined, true, false]),
    };
    const isAllowed = this.model.invite(actor, email, { role, inTeam, isReset });
    const body = { email, role, groups: groupsOf(inTeam), resetPassword: isReset };
    const issued = await this.send(actor, 'POST /invitations', body, isAllowed);
    return issued && Object.assign(this.model.invitations.at(-1), { id: issued.id, url: issued.url });
  }

  async accept(invitation = this.mostly(this.model.invitations, (each) => this.model.stands(each))) {
    this.trace.push(`${invitation.email} accepts ${invitation.id}`);
    const { status, headers } = await acceptInvitation(this.workspace, invitation);
    const isAllowed = this.model.accept(invitation);
    expect(isAllowed ? [200] : [404, 409]).toContain(status);
    if (!isAllowed) return;
    const credentials = { cookie: headers.getSetCookie()[0].split(';')[0] };
    Object.assign(this.model.sessions.at(-1), { credentials, title: `a session of ${invitation.email}` });
  }

  async reset() {
    const invitation = await this.invite(
      this.actor(({ isOperator }) => isOperator),
      this.maker(),
      { isReset: true },
    );
    if (invitation) await this.accept(invitation);
  }

  withdraw() {
    const [actor, invitation] = [
      this.actor(),
      this.mostly(this.model.invitations, (each) => this.model.stands(each)),
    ];
    return this.send(
      actor,
      `DELETE /invitations/${invitation.id}`,
      undefined,
      this.model.withdraw(actor, invitation),
    );
  }

  addPerson() {
    const [actor, email, role] = [this.actor(), this.pick(this.emails), this.pick(ROLES)];
    return this.send(actor, 'POST /people', { email, role }, this.model.addPerson(actor, email, role));
  }

  edit() {
    const [actor, email] = [this.actor(), this.member()];
    const handOverTo = this.heir(email);
    const [role, inTeam] = [this.pick([undefined, ...ROLES]), this.pick([undefined, true, false])];
    const isAllowed = this.model.edit(actor, email, { role, inTeam }, handOverTo);
    return this.send(
      actor,
      `PATCH /people/${email}`,
      { role, groups: groupsOf(inTeam), handOverTo },
      isAllowed,
    );
  }

  remove() {
    const [actor, email] = [this.actor(), this.maker()];
    const heir = this.heir(email);
    const route = `DELETE /people/${email}${heir ? `?handOverTo=${heir}` : ''}`;
    return this.send(actor, route, undefined, this.model.remove(actor, email, heir));
  }

  async makeKey() {
    const actor = this.actor(
      this.pick([
        (each) => this.model.roleOf(each),
        (each) => each.kind && each.person && this.model.isManager(each),
      ]),
    );
    const agentOf = (kind) => this.mostly(AGENTS, (name) => this.model.agents.get(name).kind === kind);
    const email = actor.isOperator ? this.pick([undefined, this.member(), this.member()]) : undefined;
    const wanted = this.pick([
      { kind: this.pick(['agent', 'webhook']), agent: agentOf('bound') },
      { kind: 'personal', email, agent: this.pick([undefined, agentOf('base'), agentOf('base')]) },
      { kind: 'management', email },
      { kind: 'platform', agents: this.pick([AGENTS, ['one'], ['two']]) },
    ]);
    const body = { ...wanted, email: undefined, person: wanted.email };
    const issued = await this.send(actor, 'POST /keys', body, this.model.makeKey(actor, wanted));
    if (issued)
      Object.assign(this.model.keys.at(-1), {
        id: issued.id,
        credentials: issued.key,
        title: `${issued.kind} key ${issued.id}`,
      });
    if (issued) this.trace.push(`  gives ${issued.id}`);
  }

  async revoke() {
    if (this.model.keys.length === 0) return;
    const isParent = (key) =>
      this.model.keys.some((child) => child.parent === key && this.model.stands(child));
    const [actor, key] = [
      this.actor((each) => this.model.roleOf(each)),
      this.mostly(this.model.keys, isParent),
    ];
    await this.send(actor, `DELETE /keys/${key.id}`, undefined, this.model.revoke(actor, key));
  }

  changeKind(actor = this.actor(), name = this.pick(AGENTS), kind = this.pick(['bound', 'base'])) {
    const body = { kind, servers: kind === 'bound' ? ['pinned'] : [] };
    return this.send(actor, `PATCH /agents/${name}`, body, this.model.changeKind(actor, name, kind));
  }

  choose() {
    const [actor, name] = [
      this.actor(),
      this.mostly(AGENTS, (each) => this.model.agents.get(each).kind === 'base'),
    ];
    const [everyone, team] = [this.pick([true, false, false]), this.pick([true, false])];
    const emails = this.pick([[], [this.member()]]);
    const body = { everyone, groups: groupsOf(team), people: emails };
    return this.send(
      actor,
      `PATCH /agents/${name}`,
      body,
      this.model.choose(actor, name, { everyone, team, emails }),
    );
  }

  /** Takes one call that needs two people a step further, while people and keys come and go around it. */
  async review() {
    const { call, model, workspace } = this;
    if (!call) return this.ask();
    const expected = call.look();
    expect(await workspace.api(`GET /approvals/${call.id}`)).toMatchObject(expected);
    if (call.status === 'pending') {
      const isStuck = expected.approvers[0].hasTooFewPeople;
      const decision = isStuck ? this.pick(['approve', 'approve', 'deny']) : 'approve';
      const actor = this.actor((each) => call.mayApprove(each));
      await this.send(actor, `POST /approvals/${call.id}/decision`, { decision }, call[decision](actor));
    } else if (call.status === 'approved' && model.reachOf(call.key) === call.server) {
      // Left for a while, an approver can lose the right to it.
      if (this.pick([true, true, false])) return;
      this.trace.push(`${call.key.title} collects ${call.id}`);
      const { body } = await requestJson(
        `${workspace.stack.edgeUrl}/v1/calls/${call.id}`,
        call.key.credentials,
        'GET',
      );
      expect(body.status).toBe(call.collect() ? 'completed' : 'pending');
      if (call.status === 'ran') this.paid.expected++;
    } else call.status = 'left';
    expect(this.paid.seen).toBe(this.paid.expected);
    if (call.status !== 'pending' && call.status !== 'approved') this.call = undefined;
  }

  async ask() {
    const { model } = this;
    const isOfOneCaller = ({ kind }) => kind !== 'management' && kind !== 'platform';
    const key = this.pick(
      model.keys.filter((each) => isOfOneCaller(each) && ['pinned', 'team'].includes(model.reachOf(each))),
    );
    if (!key) return;
    this.call = new ApprovalModel(model, key);
    const request = { tool: `${this.call.server}__pay`, arguments: { step: this.trace.length } };
    const { body } = await requestJson(
      `${this.workspace.stack.edgeUrl}/v1/calls`,
      key.credentials,
      'POST',
      request,
    );
    this.trace.push(`${key.title} asks for ${body.id}`);
    expect(body.status).toBe('pending');
    this.call.id = body.id;
  }

  /** The role that these credentials have, by what they can read. */
  async roleOf({ credentials }) {
    for (const [role, route] of [
      ['admin', 'GET /invitations'],
      ['power_user', 'GET /groups'],
      ['member', 'GET'],
    ]) {
      const { status } = await this.workspace.request(route, undefined, credentials);
      if (status !== 403) return status === 200 ? role : status === 401 ? undefined : status;
    }
  }

  async reachOf({ credentials }, agent) {
    const headers = { authorization: `Bearer ${credentials}`, ...(agent && { 'x-toolgate-agent': agent }) };
    const ran = [];
    for (const label of ['pinned', 'team']) {
      const { status, text } = await requestJson(
        `${this.workspace.stack.edgeUrl}/v1/calls`,
        headers,
        'POST',
        { tool: `${label}__look` },
      );
      if (status === 401 || text.includes('not_bound')) return 'refused';
      if (text.includes('it ran')) ran.push(label);
    }
    return ran.join() || 'nothing';
  }

  async compare(isThorough) {
    const { model, workspace } = this;
    // What has been seen to end is tried again only now and then, or a run would slow down as it goes.
    const isDue = (grant) => isThorough || !grant.isSeenEnded;
    const [sessions, keys] = [model.sessions.filter(isDue), model.keys.filter(isDue)];
    const [seen, expected] = [{}, {}];
    const check = async (title, expectation, observation) => {
      expected[title] = expectation;
      seen[title] = await observation;
    };
    const listOf = async (route) =>
      (await workspace.api(route)).items
        .map(({ email, role, groups }) => [email, role, groups.length > 0])
        .sort();
    const inTeam = (each) => each.inTeam ?? model.people.get(each.email)?.inTeam ?? false;
    const described = (some) =>
      some.map((each) => [each.email, model.roleGivenBy(each), inTeam(each)]).sort();
    await Promise.all([
      check('people', described([...model.people.values()]), listOf('GET /people')),
      check(
        'invitations',
        described(model.invitations.filter((each) => model.stands(each))),
        listOf('GET /invitations'),
      ),
      ...sessions.map((each, index) =>
        check(`${index}: ${each.title}`, model.roleOf(each), this.roleOf(each)),
      ),
      ...keys.flatMap((key) => {
        if (key.kind === 'management') return check(key.title, model.roleOf(key), this.roleOf(key));
        if (key.kind !== 'platform') return check(key.title, model.reachOf(key), this.reachOf(key));
        return AGENTS.map((name) =>
          check(`${key.title} as ${name}`, model.reachOf(key, name), this.reachOf(key, name)),
        );
      }),
    ]);
    expect(seen).toEqual(expected);
    for (const grant of [...sessions, ...keys]) grant.isSeenEnded = !model.stands(grant);
  }
}

const WEIGHTS = {
  makeKey: 10,
  invite: 4,
  accept: 4,
  edit: 3,
  choose: 2,
  remove: 2,
  revoke: 2,
  changeKind: 2,
  withdraw: 1,
  reset: 1,
  addPerson: 1,
};
const OPERATIONS = Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));

async function prepare(seed) {
  const workspace = await TestWorkspace.create();
  const paid = { seen: 0, expected: 0 };
  const upstream = await ScriptedUpstream.start({
    tools: { look: () => 'it ran', pay: () => `payment ${++paid.seen}` },
  });
  for (const label of ['pinned', 'team']) {
    await workspace.addServer(label, upstream.url);
    await workspace.api(`PATCH /servers/${label}/risks`, { look: 'read', pay: 'read' });
  }
  await workspace.api('POST /groups', { name: 'Team', servers: ['team'] });
  const approvers = { group: 'Team', count: 2 };
  await workspace.api('POST /rules', {
    connection: '*',
    target: 'pay',
    effect: 'review',
    approvers,
    holdSeconds: 0,
  });
  const run = new Run(workspace, seed, paid);
  for (const name of AGENTS) {
    await workspace.api('POST /agents', { name, kind: 'base' });
    run.model.agents.set(name, { kind: 'base', people: [] });
  }
  await run.changeKind(run.operator, 'one', 'bound');
  for (const [index, role] of ['admin', 'admin', 'member'].entries())
    await run.accept(await run.invite(run.operator, run.emails[index], { role, inTeam: true }));
  return run;
}

const seeds = Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, index) => FIRST_SEED + index);

test.each(seeds)(
  'after each of a random sequence of operations, everybody can do what the model says (seed %i)',
  async (seed) => {
    const run = await prepare(seed);
    try {
      for (let step = 1; step <= STEPS; step++) {
        await run[run.pick(OPERATIONS)]();
        await run.review();
        await run.compare(step % 20 === 0);
      }
    } catch (error) {
      throw new Error(`${run.trace.join('\n')}\n\n${error.message}`, { cause: error });
    }
  },
  120_000,
);
