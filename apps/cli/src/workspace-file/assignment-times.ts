import type { Assignments } from '#admin/assignment.schema';

/** Keeps the labels that pass the test, each with its end. */
export function onlyLabels<Assignee extends Assignments>(
  assignee: Assignee,
  keeps: (label: string) => boolean,
): Assignee {
  const { servers, accounts, until } = assignee;
  return {
    ...assignee,
    servers: servers.filter(keeps),
    accounts: accounts.filter(keeps),
    until: Object.fromEntries(Object.entries(until).filter(([label]) => keeps(label))),
  };
}

/** An assignment whose time has passed counts as absent, or applying the file again would bring it back. */
export function unexpired<Assignee extends Assignments>(assignee: Assignee, now = Date.now()): Assignee {
  const until = new Map(Object.entries(assignee.until));
  return onlyLabels(assignee, (label) => !(Date.parse(until.get(label) ?? '') <= now));
}

/** What both give, each until the earlier of its ends. */
export function commonAssignments<Assignee extends Assignments>(
  before: Assignments,
  after: Assignee,
): Assignee {
  const latestFirst = [before, after]
    .flatMap(({ until }) => Object.entries(until))
    .sort(([, one], [, other]) => other.localeCompare(one));
  const inBoth = (label: string): boolean =>
    [before, after].every(({ servers, accounts }) => servers.includes(label) || accounts.includes(label));
  return onlyLabels({ ...after, until: Object.fromEntries(latestFirst) }, inBoth);
}
