/** docs/reference/roles.md and keys.md as a small program, which shares no code with the registry. Each method says whether it is allowed. */
export class AccessModel {
  /** By address: `{ email, role, inTeam, signsIn }`. Somebody who is removed and comes back is another object. */
  people = new Map();
  /** By name: `{ kind, everyone, team, people }`. */
  agents = new Map();
  /** Each of these is `{ ended, maker, parent }` and more. Ended ones are kept, to see that they stay so. */
  keys = [];
  invitations = [];
  sessions = [];

  /** An actor is `{ isOperator: true }`, a session or a management key. */
  roleOf(actor) {
    if (actor.isOperator) return 'admin';
    if (!this.stands(actor)) return undefined;
    return actor.person ? actor.person.role : 'admin';
  }

  stands(grant) {
    return !grant.ended && (!grant.parent || this.stands(grant.parent));
  }

  /** The one server that a key can call: `pinned` as a bound agent, `team` as a person of that group. */
  reachOf(key, agentName = key.agent) {
    const agent = this.agents.get(agentName);
    if (!this.stands(key) || (key.kind === 'platform' && !key.agents.includes(agentName))) return 'refused';
    if (key.kind !== 'personal') return agent.kind === 'bound' ? 'pinned' : 'nothing';
    if (agent && !this.isChosen(key.person, agent)) return 'refused';
    return key.person.inTeam ? 'team' : 'nothing';
  }

  roleGivenBy({ email, role }) {
    return role ?? this.people.get(email)?.role ?? 'member';
  }

  addPerson(actor, email, role) {
    if (this.roleOf(actor) !== 'admin' || this.people.has(email)) return false;
    this.people.set(email, { email, role, inTeam: false, signsIn: false });
    this.setStanding(this.people.get(email), { role });
    return true;
  }

  invite(actor, email, { role, inTeam, isReset }) {
    if (this.roleOf(actor) !== 'admin' || (isReset && !actor.isOperator)) return false;
    if (!actor.isOperator && this.wouldLockOut(this.people.get(email), role)) return false;
    const earlier = this.openInvitationOf(email);
    const terms = { role: role ?? earlier?.role, inTeam: inTeam ?? earlier?.inTeam };
    if (earlier) earlier.ended = true;
    this.invitations.push({ email, ...terms, isReset, ...originOf(actor) });
    return true;
  }

  withdraw(actor, invitation) {
    if (this.roleOf(actor) !== 'admin' || !this.stands(invitation)) return false;
    return (invitation.ended = true);
  }

  accept(invitation) {
    const { email, role, inTeam, isReset } = invitation;
    const person = this.people.get(email) ?? { email, role: 'member', inTeam: false };
    if (!this.stands(invitation) || (!isReset && this.wouldLockOut(person, role))) return false;
    invitation.ended = true;
    if (isReset && person.signsIn) this.end((grant) => grant.person === person || isHolder(person, grant));
    this.people.set(email, Object.assign(person, { signsIn: true }));
    this.setStanding(person, { role, inTeam });
    this.sessions.push({ person });
    return true;
  }

  edit(actor, email, standing, heirEmail) {
    const person = this.people.get(email);
    if (this.roleOf(actor) !== 'admin' || !person) return false;
    if (!actor.isOperator && this.wouldLockOut(person, standing.role)) return false;
    const isAdmin = (standing.role ?? person.role) === 'admin';
    if (heirEmail && !isAdmin && !this.handOver(person, heirEmail, ['platform'])) return false;
    this.setStanding(person, standing);
    return true;
  }

  remove(actor, email, heirEmail) {
    const person = this.people.get(email);
    if (this.roleOf(actor) !== 'admin' || !person) return false;
    if (!actor.isOperator && this.wouldLockOut(person, 'member')) return false;
    if (heirEmail && !this.handOver(person, heirEmail, ['agent', 'webhook', 'platform'])) return false;
    this.end((grant) => grant.person === person || grant.maker === person || grant.email === email);
    return this.people.delete(email);
  }

  makeKey(actor, { kind, agent: name, agents, email }) {
    const [role, agent] = [this.roleOf(actor), this.agents.get(name)];
    const key = { kind, agent: name, agents, ...originOf(actor) };
    if (!role) return false;
    if (kind === 'platform' && role !== 'admin') return false;
    if ((kind === 'agent' || kind === 'webhook') && (role === 'member' || agent.kind !== 'bound'))
      return false;
    if (kind === 'personal' || kind === 'management') {
      if (email && !actor.isOperator) return false;
      key.person = email ? this.people.get(email) : actor.person;
      if (!key.person && !(kind === 'management' && actor.isOperator && !email)) return false;
      if (agent && (agent.kind !== 'base' || !(actor.isOperator || this.isChosen(key.person, agent))))
        return false;
      if (agent && !this.isChosen(key.person, agent)) agent.people.push(key.person);
    }
    this.keys.push(key);
    return true;
  }

  revoke(actor, key) {
    const role = this.roleOf(actor);
    const isOfAgent = key.kind === 'agent' || key.kind === 'webhook';
    const manages =
      role === 'admin' || (role === 'power_user' && isOfAgent) || (role && key.person === actor.person);
    const isDeleted = key.person && this.people.get(key.person.email) !== key.person;
    return manages && !isDeleted ? (key.ended = true) : false;
  }

  changeKind(actor, name, kind) {
    if (!this.isManager(actor)) return false;
    if (this.agents.get(name).kind === kind) return true;
    this.agents.set(name, { kind, people: [] });
    for (const key of this.keys) key.agents &&= key.agents.filter((other) => other !== name);
    this.end((grant) => grant.agent === name || grant.agents?.length === 0);
    return true;
  }

  choose(actor, name, { everyone, team, emails }) {
    const [agent, people] = [this.agents.get(name), emails.map((email) => this.people.get(email))];
    const isSomebody = everyone || team || people.length > 0;
    if (!this.isManager(actor) || people.includes(undefined) || (isSomebody && agent.kind !== 'base'))
      return false;
    Object.assign(agent, { everyone, team, people });
    return true;
  }

  isManager(actor) {
    return ['admin', 'power_user'].includes(this.roleOf(actor));
  }

  isChosen(person, { everyone, team, people }) {
    return person.role !== 'member' || everyone || (team && person.inTeam) || people.includes(person);
  }

  openInvitationOf(email) {
    return this.invitations.find((invitation) => invitation.email === email && this.stands(invitation));
  }

  wouldLockOut(person, role) {
    if (person?.role !== 'admin' || !role || role === 'admin') return false;
    const others = [...this.people.values()].filter((other) => other !== person && other.role === 'admin');
    return person.signsIn ? !others.some(({ signsIn }) => signsIn) : others.length === 0;
  }

  setStanding(person, standing) {
    const invitation = this.openInvitationOf(person.email);
    for (const [field, value] of Object.entries(standing).filter(([, given]) => given !== undefined)) {
      person[field] = value;
      if (invitation) invitation[field] = undefined;
    }
    if (person.role !== 'admin')
      this.end((grant) => grant.maker === person && (grant.email || grant.kind === 'platform'));
  }

  handOver(person, heirEmail, kinds) {
    const heir = this.people.get(heirEmail);
    const keys = this.keys.filter(
      (key) => key.maker === person && kinds.includes(key.kind) && this.stands(key),
    );
    const roles = keys.some(({ kind }) => kind === 'platform') ? ['admin'] : ['admin', 'power_user'];
    if (heir === person || !roles.includes(heir?.role)) return false;
    for (const key of keys)
      Object.assign(key, { maker: heir, parent: undefined, holders: [...key.holders, heir] });
    return true;
  }

  end(isEnding) {
    for (const grant of [...this.keys, ...this.invitations, ...this.sessions])
      grant.ended ||= Boolean(isEnding(grant));
  }
}

/** A holder who is removed and comes back still knows the key. */
export function isHolder({ email }, { holders = [] }) {
  return holders.some((holder) => holder?.email === email);
}

function originOf(actor) {
  return {
    maker: actor.person,
    holders: [actor.person],
    parent: actor.kind === 'management' ? actor : undefined,
  };
}
