import * as fc from 'fast-check';
import { judge } from '#policy/decide';
import { readTarget } from '#policy/written-target';
import { changesBetween } from './change-list.js';
import { planSteps } from './step-planner.js';
import { isSame, strictnessOf } from './workspace-model.js';

const TOOLS = ['x', 'y'];
const APPROVERS = ['finance', 'legal'];
const effect = fc.constantFrom('allow', 'review', 'block');
const plain = (model) => fc.record(model, { noNullPrototype: true });
const often = (usual, ...others) => fc.constantFrom(usual, usual, usual, ...others);
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 8 });
const assignments = often(['s'], []);

const workspaces = plain({
  defaultEffect: effect,
  server: optional(
    plain({
      url: often('https://one.example/', 'https://two.example/'),
      enabled: often(true, false),
      availability: often('granted', 'everyone', 'opt_in'),
      defaultEffect: fc.constantFrom(null, null, 'allow', 'review', 'block'),
      allowedTools: often(null, ['x'], ['y']),
      labels: fc.constant({}),
      risks: fc.dictionary(fc.constantFrom(...TOOLS), fc.constantFrom('read', 'write'), {
        noNullPrototype: true,
      }),
    }),
  ),
  agent: optional(plain({ kind: often('bound', 'base'), servers: assignments })),
  group: optional(plain({ servers: assignments })),
  rules: fc.array(
    plain({
      target: fc.constantFrom(...TOOLS, 'risk:read', 'risk:write', 'risk:destructive', '*'),
      connection: fc.constantFrom('s', 's', '*'),
      verdict: fc.oneof(
        plain({ effect }),
        plain({ effect }),
        fc.constant({ effect: 'review', approver: 'other' }),
        plain({
          effect: fc.constant('review'),
          approvers: plain({ group: fc.constantFrom(...APPROVERS), count: fc.constantFrom(1, 2) }),
        }),
      ),
      mode: often('enforce', 'enforce', 'observe'),
      expiresAt: often(undefined, undefined, new Date(1).toISOString()),
      name: often(undefined, 'named'),
      audience: often({}, { agent: 'a' }, { group: 'g' }),
      when: often(undefined, 'args.big'),
    }),
    { maxLength: 6, size: 'max' },
  ),
}).map(({ defaultEffect, server, agent, group, rules }) => {
  const assignees = (name, each) =>
    new Map(
      each
        ? [
            [
              name,
              {
                ...each,
                servers: server && each.kind !== 'base' ? each.servers : [],
                accounts: [],
                until: {},
              },
            ],
          ]
        : [],
    );
  return {
    settings: {
      defaultEffect,
      auditArguments: false,
      auditResults: false,
      sharePersonalArguments: false,
      requireSecondFactor: false,
      markQuietSeconds: 3600,
      tokenForwardingOrigins: [],
      personalConnections: 'everyone',
      personalGroups: [],
      personalHosts: ['*'],
    },
    providers: new Map(),
    quotas: [],
    inspections: [],
    connections: new Map(server ? [['s', { kind: 'server', auth: { type: 'none' }, ...server }]] : []),
    agents: assignees('a', agent),
    groups: assignees('g', group),
    rules: rules
      .filter(({ audience }) => server && (agent || !audience.agent) && (group || !audience.group))
      .map(({ verdict, audience, ...rule }, id) => ({
        id: `r${id}`,
        approver: 'any',
        ...rule,
        ...verdict,
        ...audience,
      })),
  };
});

/** Two unrelated workspaces seldom have a rule that differs only in its effect, and perhaps its condition or mode. */
const edits = fc
  .tuple(
    workspaces,
    workspaces,
    fc.array(fc.tuple(fc.constantFrom('', '', 'when', 'mode', 'effect'), effect), { minLength: 6 }),
  )
  .map(([live, other, choices]) => {
    const rules = live.rules.map((rule, at) => {
      const [edit, effect] = choices[at];
      const more = {
        when: { when: rule.when ? undefined : 'args.big' },
        mode: { mode: rule.mode === 'observe' ? 'enforce' : 'observe' },
      };
      return edit ? { ...rule, effect, approver: 'any', approvers: undefined, ...more[edit] } : rule;
    });
    const hasBoth = live.connections.size > 0 && other.connections.size > 0;
    return [
      live,
      { ...live, settings: other.settings, connections: (hasBoth ? other : live).connections, rules },
    ];
  });

/** Does to a workspace what the registry would. */
function writerOf(state) {
  let made = 0;
  async function request(method, path, { label, ...body } = {}) {
    const [, list, key, risks] = path.split('/');
    const things = state[list === 'servers' ? 'connections' : list];
    const given = JSON.parse(JSON.stringify({ ...body, name: list === 'rules' ? body.name : undefined }));
    if (!list) Object.assign(state.settings, given);
    else if (list === 'rules' && method === 'POST')
      return (
        things.find(({ id, ...rule }) => isSame(JSON.parse(JSON.stringify(rule)), given)) ??
        things[things.push({ ...given, id: `new${made++}` }) - 1]
      );
    else if (list === 'rules') {
      const rule = things.find(({ id }) => id === key);
      if (method === 'PATCH')
        for (const [field, value] of Object.entries(given)) rule[field] = value ?? undefined;
      else things.splice(things.indexOf(rule), 1);
    } else if (method === 'POST')
      things.set(label ?? body.name, label ? { kind: 'server', risks: {}, labels: {}, ...given } : given);
    else if (method === 'DELETE') {
      things.delete(key);
      state.rules = state.rules.filter(
        ({ connection, agent, group }) => ![connection, agent, group].includes(key),
      );
    } else if (risks)
      things.get(key).risks = Object.fromEntries(
        Object.entries({ ...things.get(key).risks, ...given }).filter(([, risk]) => risk),
      );
    else Object.assign(things.get(key), given, given.url && { risks: {} });
  }
  return { request };
}

/** How strictly the real policy treats each of a set of calls. An agent that is new has no key, and a new group no member. */
function strictnesses(state, live) {
  const server = state.connections.get('s');
  const [agent, group] = [
    live.agents.size && state.agents.get('a'),
    live.groups.size && state.groups.get('g'),
  ];
  const riskClasses = Object.fromEntries(
    Object.entries(server?.risks ?? {}).map(([name, risk]) => [`tool:${name}`, risk]),
  );
  const rules = state.rules.map((rule) => ({
    ...rule,
    target: readTarget(rule.target, { label: 's' }),
    connectionId: rule.connection === '*' ? null : 's',
    approvers: rule.approvers && { groupId: rule.approvers.group, count: rule.approvers.count },
    agentId: rule.agent,
    groupId: rule.group,
    condition: null,
  }));
  const calls = [true, false].flatMap((viaAgent) =>
    [undefined, {}, { s: true }].flatMap((switches) =>
      TOOLS.flatMap((name) =>
        [true, false].flatMap((big) => [0, 2].map((now) => ({ viaAgent, switches, name, big, now }))),
      ),
    ),
  );
  return calls.flatMap(({ viaAgent, switches, name, big, now }) => {
    if (!server || (viaAgent && !agent)) return APPROVERS.map(() => strictnessOf({ effect: 'block' }));
    const { effect, needsOtherApprover, approvers } = judge({
      now,
      workspace: state.settings,
      connection: { ...server, id: 's', label: 's', riskClasses },
      principal: {
        key: { kind: 'platform' },
        agent: viaAgent ? { id: 'a', kind: agent.kind, connectionIds: agent.servers } : undefined,
        member: switches && { role: 'member', id: 'm', switches },
        groups: switches && group ? [{ id: 'g', connectionIds: group.servers }] : [],
      },
      target: { kind: 'tool', name },
      rulesFor: (target) => rules.filter((rule) => rule.target === target && (big || !rule.when)),
    }).strictest;
    return APPROVERS.map((group) =>
      strictnessOf({
        effect,
        approver: needsOtherApprover && 'other',
        approvers: approvers?.find(({ groupId }) => groupId === group),
      }),
    );
  });
}

test('the steps reach the wanted workspace, no call is ever looser than both before and after, and undoing leads back', async () => {
  const property = fc.asyncProperty(
    fc.oneof(fc.tuple(workspaces, workspaces), edits),
    async ([live, wanted]) => {
      const state = structuredClone(live);
      const writer = writerOf(state);
      const [before, after] = [strictnesses(live, live), strictnesses(wanted, live)];
      const steps = planSteps(live, wanted, new Map());
      for (const step of steps) {
        await step.run(writer);
        if (strictnesses(state, live).some((now, call) => now < Math.min(before[call], after[call])))
          throw new Error(`Too loose after: ${step.text}`);
      }
      expect(changesBetween(state, wanted)).toEqual([]);
      expect(planSteps(state, wanted, new Map())).toEqual([]);
      if (!steps.every(({ undo }) => undo)) return;
      for (const step of steps.toReversed()) await step.undo(writer);
      expect(changesBetween(state, live)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 1000 });
});
