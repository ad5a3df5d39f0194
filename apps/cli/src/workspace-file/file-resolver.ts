import { ToolgateError } from '#contracts/errors';
import { EVERY_TARGET } from '#contracts/marks';
import { BUILT_IN_LABEL } from '#contracts/names';
import { type Provider, readTenant } from '#contracts/provider';
import type { Risk } from '#contracts/state';
import { checkSettings } from '#inspection/settings-check';
import { Condition } from '#policy/condition';
import { checkLabels } from '#policy/labels';
import { checkClassed, checkListed, checkOwnName, isForced, isForcedClass } from '#policy/listed-targets';
import { checkLimit, checkSum } from '#policy/quota-amount';
import {
  accountContext,
  EVERY_CONNECTION,
  readLabelled,
  readNamedTarget,
  readTarget,
  showTarget,
  type TargetContext,
} from '#policy/written-target';
import { onlyLabels, unexpired } from './assignment-times.js';
import { connectionFaults } from './connection-checks.js';
import { mayHaveOtherTools } from './connection-credentials.js';
import type { Entry, WorkspaceFile } from './file.schema.js';
import { wantedIdentities } from './identity-steps.js';
import { contentOfInspection, continuingInspections, serviceUrlOf } from './inspection-pairing.js';
import type { KnownNames } from './known-names.js';
import { contentOfQuota, continuing } from './quota-pairing.js';
import { rulesThatStay } from './replaced-rules.js';
import type { Fault, Path } from './source-file.js';
import { shapeFaults, shapesOf, storedShapesOf } from './tool-shapes.js';
import {
  type Aim,
  type Connection,
  describeRule,
  hasExpired,
  identityOf,
  type ImportedEntry,
  type Rule,
  type Workspace,
} from './workspace-model.js';
import { unambiguous } from './workspace-reader.js';

const ALWAYS_THERE = [BUILT_IN_LABEL, EVERY_CONNECTION];

/** Works out what the workspace is to become, and finds all that the file gets wrong about it. */
export class FileResolver {
  readonly faults: Fault[] = [];
  readonly wanted: Workspace;
  /** The file's rules whose time has passed. They count only in a test of an earlier time. */
  readonly expired: Rule[] = [];
  private readonly liveTargets: Set<string>;

  /** Pruning touches only the sections that the file has, so a file of rules alone removes no server. */
  constructor(
    readonly file: WorkspaceFile,
    readonly live: Workspace,
    readonly known: KnownNames,
    prune: boolean,
  ) {
    this.liveTargets = new Set(
      [...live.rules, ...live.quotas, ...live.inspections].map(
        ({ connection, target }) => `${connection} ${target}`,
      ),
    );
    const kept = <Value>(
      existing: Map<string, Value>,
      listed: (value: Value) => unknown,
    ): Map<string, Value> => new Map([...existing].filter(([, value]) => !prune || !listed(value)));
    const given = Object.entries(file.workspace ?? {}).filter(([, value]) => value !== undefined);
    this.wanted = {
      settings: { ...live.settings, ...Object.fromEntries(given) },
      providers: kept(live.providers, () => file.providers),
      connections: kept(live.connections, ({ kind }) => file[`${kind}s`]),
      groups: kept(live.groups, () => file.groups),
      agents: kept(live.agents, () => file.agents),
      rules: [],
      quotas: [],
      inspections: [],
      sinks: live.sinks && new Map([...kept(live.sinks, () => file.sinks), ...(file.sinks ?? [])]),
    };
    for (const [id, entry] of file.providers ?? [])
      this.addProvider(id, 'openapi' in entry ? known.importedProviders.get(id)! : { definition: entry });
    for (const [label, entry] of file.servers ?? []) this.addConnection('server', label, entry);
    for (const [label, entry] of file.accounts ?? []) {
      if (file.servers?.has(label)) this.fault(['accounts', label], 'a server has this label too');
      else this.addConnection('account', label, entry);
    }
    this.dropWhatPruningTakesAlong(file);
    for (const [name, entry] of file.groups ?? [])
      this.wanted.groups.set(name, this.checkAssignee(['groups', name], entry));
    for (const [name, agent] of this.wanted.agents)
      this.wanted.agents.set(name, {
        ...agent,
        groups: agent.groups.filter((group) => this.wanted.groups.has(group)),
      });
    for (const [name, { identities, ...entry }] of file.agents ?? []) this.addAgent(name, entry);
    const workloads = wantedIdentities(file, live, this.wanted.agents);
    this.wanted.identities = workloads.identities;
    this.faults.push(...workloads.faults);
    this.checkPersonalGroups(file);

    const rules = new Map<string, Rule>();
    file.rules?.forEach((entry, index) => {
      const earlierFaults = this.faults.length;
      const rule = this.ruleOf(entry, index);
      if (hasExpired(rule)) {
        // Its faults do not count: whom it was for may have left since.
        if (this.faults.splice(earlierFaults).length === 0) this.expired.push(rule);
        return;
      }
      if (rules.has(identityOf(rule))) this.fault(['rules', index], 'an earlier rule is for the same calls');
      rules.set(identityOf(rule), rule);
    });
    const others = prune && file.rules ? [] : rulesThatStay(live.rules, [...rules.values()]);
    this.wanted.rules = [...rules.values(), ...others.filter((rule) => !this.missingIn(rule))];
    for (const rule of this.wanted.rules) this.checkApprovers(rule);
    this.addQuotas(file.quotas ?? [], prune && file.quotas !== undefined);
    this.addInspections(file.inspections ?? [], prune && file.inspections !== undefined);
  }

  private addProvider(id: string, { definition, pending }: ImportedEntry): void {
    if (definition.id !== id) this.fault(['providers', id], `its id must be "${id}"`);
    if (this.known.shippedProviderIds.has(id))
      this.fault(['providers', id], 'Toolgate ships a provider with this id');
    this.wanted.providers.set(id, definition);
    if (pending) (this.wanted.imports ??= new Map()).set(id, pending);
  }

  private addConnection(kind: Connection['kind'], label: string, entry: Entry<'server' | 'account'>): void {
    const path = [`${kind}s`, label];
    const connection: Connection = {
      ...entry,
      kind,
      name: entry.name ?? label,
      risks: {},
      labels: {},
      ...shapesOf(entry.shapes ?? []),
    };
    const before = this.live.connections.get(label);
    for (const field of ['name', 'description'] as const)
      if (before && before[field]!.normalize() === connection[field]!.normalize())
        connection[field] = before[field]!;
    const provider = this.providerOf(connection);
    if (provider) connection.tenant = readTenant(provider, connection.tenant).tenant ?? connection.tenant;
    this.wanted.connections.set(label, connection);
    const setting = {
      before,
      provider,
      ownProvider: this.wanted.providers.get(connection.provider ?? ''),
      ...this.wanted.settings,
    };
    for (const [field, message] of connectionFaults(connection, setting))
      this.fault([...path, ...field], message);

    this.addRisks(label, connection, entry.risks ?? []);
    this.addLabels(label, connection, entry.labels ?? []);
    this.checkShapes(label, connection);
  }

  private checkShapes(label: string, connection: Connection): void {
    const before = this.live.connections.get(label);
    const listed = mayHaveOtherTools(before, connection) ? undefined : this.known.listedTargets.get(label);
    for (const [tool, message] of shapeFaults(label, connection, before, listed))
      this.fault([`${connection.kind}s`, label, 'shapes', tool], message);
  }

  private addRisks(label: string, connection: Connection, risks: Iterable<[string, Risk]>): void {
    const [before, context] = [this.live.connections.get(label), this.contextOf(label)];
    if (!context) return;
    const isElsewhere = mayHaveOtherTools(before, connection);
    const listed = this.known.listedTargets.get(label);
    // A second apply must not refuse what the first accepted, and an undo must be able to put a class back.
    const forced = Object.keys({ ...before?.risks, ...before?.labels });
    for (const [name, risk] of risks) {
      const path = [`${connection.kind}s`, label, 'risks', name];
      const target = this.check(path, () => showTarget(readNamedTarget(name, context), label));
      if (!target) continue;
      if (Object.hasOwn(connection.risks, target)) this.fault(path, 'it is classed twice');
      connection.risks[target] = risk;
      if (isElsewhere || isForcedClass(name)) forced.push(target);
      else if (listed && !forced.includes(target)) this.check(path, () => checkClassed(label, name, listed));
    }
    if (connection.kind === 'server') connection.forcedNames = forced;
  }

  private addLabels(label: string, connection: Connection, entries: Iterable<[string, string[]]>): void {
    const [before, context] = [this.live.connections.get(label), this.contextOf(label)];
    if (!context) return;
    const isElsewhere = mayHaveOtherTools(before, connection);
    const listed = this.known.listedTargets.get(label);
    const forced = connection.forcedNames ?? [];
    for (const [name, labels] of entries) {
      const path = [`${connection.kind}s`, label, 'labels', name];
      const target = this.check(path, () => showTarget(readLabelled(name, context), label));
      // An empty list says something only of a scope, which it takes the provider's labels from.
      if (!target || (labels.length === 0 && (!context.scopes || target === EVERY_TARGET))) continue;
      if (Object.hasOwn(connection.labels, target)) this.fault(path, 'it is labelled twice');
      this.check(path, () => checkLabels(labels));
      connection.labels[target] = labels;
      if (isElsewhere || isForcedClass(name) || name === EVERY_TARGET) forced.push(target);
      else if (listed && !forced.includes(target)) this.check(path, () => checkClassed(label, name, listed));
    }
  }

  private dropWhatPruningTakesAlong(file: WorkspaceFile): void {
    const { connections, groups, agents } = this.wanted;
    for (const assignees of [groups, agents] as Workspace['groups'][])
      for (const [name, each] of assignees)
        assignees.set(
          name,
          onlyLabels(each, (label) => connections.has(label)),
        );
    for (const [label, connection] of connections)
      if (
        connection.provider &&
        this.live.providers.has(connection.provider) &&
        !this.providerOf(connection) &&
        !file.accounts?.has(label)
      )
        this.fault(['providers'], `the account "${label}" still needs "${connection.provider}"`);
  }

  private checkPersonalGroups(file: WorkspaceFile): void {
    const { settings, groups } = this.wanted;
    for (const group of file.workspace?.personalGroups ?? [])
      if (!groups.has(group)) this.fault(['workspace', 'personalGroups'], this.noSuch('group', group));
    settings.personalGroups = settings.personalGroups.filter((group) => groups.has(group));
  }

  private addAgent(name: string, entry: Entry<'agent'>): void {
    if (this.known.portableAgents.has(name)) this.fault(['agents', name], "this name is a portable agent's");
    if (entry.kind !== 'bound' && entry.servers.length + entry.accounts.length > 0)
      this.fault(['agents', name, 'kind'], 'only a bound agent has servers and accounts');
    if (entry.kind !== 'base' && (entry.everyone || entry.groups.length + entry.people.length > 0))
      this.fault(['agents', name, 'kind'], 'only a base agent has everyone, groups and people');
    for (const group of entry.groups.filter((each) => !this.wanted.groups.has(each)))
      this.fault(['agents', name, 'groups'], this.noSuch('group', group));
    for (const person of entry.people) this.checkPerson(['agents', name, 'people'], person);
    const paused = entry.paused ?? this.live.agents.get(name)?.paused ?? false;
    this.wanted.agents.set(name, this.checkAssignee(['agents', name], { ...entry, paused }));
  }

  private checkAssignee<Assignee extends Entry<'group'>>(path: Path, assignee: Assignee): Assignee {
    // A name in another Unicode form would create a second agent or group, and the one that was meant would be pruned with its keys or members.
    const [list, name] = path as ['agents' | 'groups', string];
    if (
      !this.live[list].has(name) &&
      [name.normalize('NFC'), name.normalize('NFD')].some((form) => this.live[list].has(form))
    )
      this.fault(path, 'an existing one has this name in another Unicode form; copy the name from an export');
    for (const kind of ['server', 'account'] as const)
      for (const label of assignee[`${kind}s`])
        if (this.wanted.connections.get(label)?.kind !== kind)
          this.fault([...path, `${kind}s`], this.noSuch(kind, label));
    for (const label of Object.keys(assignee.until))
      if (![...assignee.servers, ...assignee.accounts].includes(label))
        this.fault([...path, 'until', label], 'it is not among these servers and accounts');
    return unexpired(assignee);
  }

  private ruleOf(entry: Entry<'rule'>, index: number): Rule {
    const at = (...field: string[]): Path => ['rules', index, ...field];
    const { connection, when, effect, approver } = entry;
    this.checkAudience(at, entry);
    if (approver === 'other' && effect !== 'review')
      this.fault(at('approver'), 'only a rule with the effect "review" has one');
    for (const field of ['approvers', 'holdSeconds', 'approvalExpirySeconds'] as const)
      if (entry[field] !== undefined && effect !== 'review')
        this.fault(at(field), 'only a rule with the effect "review" has it');
    if (entry.fromApproval && connection === EVERY_CONNECTION)
      this.fault(at('fromApproval'), 'such a rule is for one connection');
    if (entry.fromApproval && effect !== 'allow')
      this.fault(at('fromApproval'), 'only a rule with the effect "allow" has it');
    if (when) this.check(at('when'), () => new Condition(when));
    return { ...this.withTarget(at, entry), index };
  }

  private addQuotas(entries: Entry<'quota'>[], prune: boolean): void {
    const seen = new Set<string>();
    const written = entries.map((entry, index) => {
      const at = (...field: string[]): Path => ['quotas', index, ...field];
      this.checkAudience(at, entry);
      this.check(at('sum'), () => checkSum(entry));
      this.check(at('limit'), () => checkLimit(entry));
      const quota = { ...this.withTarget(at, entry), index };
      if (seen.has(contentOfQuota(quota))) this.fault(at(), 'an earlier quota says the same');
      seen.add(contentOfQuota(quota));
      return quota;
    });
    const quotas = continuing(this.live.quotas, written);
    const others = prune ? [] : this.live.quotas.filter(({ id }) => !quotas.some((each) => each.id === id));
    this.wanted.quotas = [...quotas, ...others.filter((quota) => !this.missingIn(quota))];
  }

  private addInspections(entries: Entry<'inspection'>[], prune: boolean): void {
    const seen = new Set<string>();
    const written = entries.map((entry, index) => {
      const at = (...field: string[]): Path => ['inspections', index, ...field];
      this.checkAudience(at, entry);
      this.check(at(), () => checkSettings(entry));
      const inspection = { ...this.withTarget(at, entry), index };
      const content = contentOfInspection(inspection);
      if (seen.has(content) && !serviceUrlOf(inspection))
        this.fault(at(), 'an earlier inspection says the same');
      seen.add(content);
      return inspection;
    });
    const inspections = continuingInspections(this.live.inspections, written);
    const others = prune
      ? []
      : this.live.inspections.filter(({ id }) => !inspections.some((each) => each.id === id));
    this.wanted.inspections = [...inspections, ...others.filter((each) => !this.missingIn(each))];
  }

  private checkAudience(at: (...field: string[]) => Path, entry: Aim): void {
    const { agent, group, person } = entry;
    const missing = this.missingIn(entry);
    if (missing) this.fault(at(missing), this.noSuch(missing, entry[missing]!));
    if (person) this.checkPerson(at('person'), person);
    if ([agent, group, person].filter(Boolean).length > 1)
      this.fault(at(), 'give at most one of agent, group and person');
  }

  /** With its target spelled as the API shows it. */
  private withTarget<Aimed extends Aim>(at: (...field: string[]) => Path, entry: Aimed): Aimed {
    const { connection } = entry;
    const context = this.contextOf(connection);
    const stored = context && this.check(at('target'), () => readTarget(entry.target, context));
    if (!stored) return entry;
    const target = unambiguous(showTarget(stored, connection));
    // A second apply must not refuse what the first accepted, and a server at another URL may have other tools.
    const [before, after] = [this.live, this.wanted].map(({ connections }) => connections.get(connection));
    const isExempt = this.liveTargets.has(`${connection} ${target}`) || mayHaveOtherTools(before, after);
    const listed = this.known.listedTargets.get(connection);
    if (after && !this.liveTargets.has(`${connection} ${target}`))
      this.check(at('target'), () => checkOwnName(storedShapesOf(after), stored, listed));
    if (listed && !isExempt) this.check(at('target'), () => checkListed(entry, stored, listed));
    return { ...entry, target, force: isExempt || isForced(entry) };
  }

  /** A rule does not go with the group of its approvers, since its calls would then need no approval. */
  private checkApprovers(rule: Rule): void {
    const { approvers, index } = rule;
    if (!approvers || this.wanted.groups.has(approvers.group)) return;
    if (index === undefined)
      this.fault(['groups'], `the rule ${describeRule(rule)} still needs "${approvers.group}"`);
    else this.fault(['rules', index, 'approvers'], this.noSuch('group', approvers.group));
  }

  private checkPerson(path: Path, person: string): void {
    if (this.known.people?.has(person) === false)
      this.fault(path, `${person} is not in this workspace; invite them first`);
  }

  private missingIn({ connection, agent, group }: Aim): 'connection' | 'agent' | 'group' | undefined {
    if (!ALWAYS_THERE.includes(connection) && !this.wanted.connections.has(connection)) return 'connection';
    if (agent && !this.wanted.agents.has(agent)) return 'agent';
    return group && !this.wanted.groups.has(group) ? 'group' : undefined;
  }

  noSuch(noun: string, name: string): string {
    const { agents, groups, connections } = this.live;
    const existing = noun === 'agent' ? agents : noun === 'group' ? groups : connections;
    if (!this.known.people) return `there is no ${noun} "${name}" in the file, which is tested alone`;
    const isPruned = existing.has(name) && !(existing === connections && this.wanted.connections.has(name));
    return `there is no ${noun} "${name}" in the file${isPruned ? ', and --prune would remove it' : ' or the workspace'}`;
  }

  providerOf({ provider = '' }: Connection): Provider | undefined {
    return this.wanted.providers.get(provider) ?? this.known.shippedProviders.get(provider);
  }

  /** Undefined if the connection or its provider is missing, which is a fault of its own. */
  contextOf(label: string): TargetContext | undefined {
    const connection = this.wanted.connections.get(label);
    if (ALWAYS_THERE.includes(label) || connection?.kind === 'server') return { label };
    const provider = connection && this.providerOf(connection);
    return provider && accountContext(label, provider);
  }

  /** Runs one of the checks that the registry itself makes. */
  private check<Value>(path: Path, run: () => Value): Value | undefined {
    try {
      return run();
    } catch (error) {
      if (!(error instanceof ToolgateError)) throw error;
      return void this.fault(path, error.message.replace(/^(target|when|sum|limit): /, ''));
    }
  }

  private fault(path: Path, message: string): void {
    this.faults.push({ path, message });
  }
}
