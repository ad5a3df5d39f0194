import { isHolder } from './access-model.js';

const NEEDED = 2;

/** One call under a rule that demands two people of the team, as docs/guides/approvers.md describes it. */
export class ApprovalModel {
  status = 'pending';
  /** The people who have approved. */
  answers = [];

  constructor(access, key) {
    Object.assign(this, { access, key, server: access.reachOf(key) });
  }

  counts(person) {
    const { access, key } = this;
    const isThere = person !== undefined && access.people.get(person.email) === person;
    return isThere && person.inTeam && person !== key.person && !isHolder(person, key);
  }

  mayApprove(actor) {
    return (
      this.access.roleOf(actor) !== undefined &&
      this.counts(actor.person) &&
      !this.answers.includes(actor.person)
    );
  }

  approve(actor) {
    if (this.status !== 'pending' || !this.mayApprove(actor)) return false;
    if (this.answers.push(actor.person) === NEEDED) this.status = 'approved';
    return true;
  }

  deny(actor) {
    const sees =
      this.access.isManager(actor) ||
      actor.person?.inTeam ||
      (actor.person && actor.person === this.key.person);
    if (this.status !== 'pending' || !this.access.roleOf(actor) || !sees) return false;
    this.status = 'denied';
    return true;
  }

  /** Whether it runs when its caller comes back for it. */
  collect() {
    this.answers = this.answers.filter((person) => this.counts(person));
    this.status = this.answers.length === NEEDED ? 'ran' : 'pending';
    return this.status === 'ran';
  }

  /** What somebody who opens it is shown. */
  look() {
    if (!this.access.stands(this.key)) return { status: (this.status = 'cancelled') };
    if (this.status !== 'pending') return { status: this.status };
    this.answers = this.answers.filter((person) => this.counts(person));
    const able = [...this.access.people.values()].filter((person) => this.counts(person));
    return {
      status: 'pending',
      answers: this.answers.map(({ email }) => ({ person: email })),
      approvers: [{ missing: NEEDED - this.answers.length, hasTooFewPeople: able.length < NEEDED }],
    };
  }
}
