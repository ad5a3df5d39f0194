import { ToolgateError } from '#contracts/errors';
import type { Member } from '#contracts/state';
import { toolShownAs } from '#contracts/tool-shape';
import { targetOfWritten } from '#policy/http/request-target';
import { checkListed } from '#policy/listed-targets';
import type { Situation } from '#policy/matching';
import type { Principal } from '#policy/reach';
import { shapedQuestion } from '#policy/shaped-question';
import { nearestName } from '#policy/spelling';
import { type McpTarget, targetOf } from '#policy/target';
import { readNamedTarget } from '#policy/written-target';
import { shownUrl } from '../workspace-file/connection-credentials.js';
import type { FileResolver } from '../workspace-file/file-resolver.js';
import type { Fault } from '../workspace-file/source-file.js';
import { calleeOf, type FileTest } from '../workspace-file/test.schema.js';
import { idOf, type ProposedState } from './proposed-state.js';
import { shapedRequest } from './shaped-request.js';

export type TestCall = Omit<Situation, 'rulesFor'>;

class TestFault extends Error {
  constructor(
    readonly field: keyof FileTest,
    message: string,
  ) {
    super(message);
  }
}

/** Makes a test into the call that it describes. A name that stands for nothing is a fault, since the test would prove nothing. */
export class TestCallReader {
  constructor(
    private readonly resolver: FileResolver,
    private readonly state: ProposedState,
  ) {}

  read(test: FileTest, index: number): TestCall | Fault {
    try {
      this.checkExpectation(test);
      const now = test.at ? Date.parse(test.at) : Date.now();
      const principal = this.principalOf(test, now);
      const seen = this.seenOf(test);
      return { workspace: this.state.workspace, principal, now, seen, ...this.subjectOf(test, principal) };
    } catch (error) {
      if (error instanceof TestFault) return { path: ['tests', index, error.field], message: error.message };
      if (!(error instanceof ToolgateError)) throw error;
      return { path: ['tests', index, 'tool'], message: error.message.replace(/^target: /, '') };
    }
  }

  private checkExpectation({ rule, approvers = [], expect }: FileTest): void {
    const names = [...this.state.rules.keys(), ...this.state.quotas].flatMap(({ name }) => name ?? []);
    if (rule && !names.includes(rule))
      throw new TestFault('rule', `no rule or quota is named "${rule}"${hintAt(rule, names)}`);
    if (approvers.length > 0 && expect !== 'review')
      throw new TestFault('approvers', 'only a review has them');
    for (const { group } of approvers)
      if (!this.resolver.wanted.groups.has(group)) throw this.noSuch('approvers', 'group', group);
  }

  /** Without `seen`, the caller has been given nothing. */
  private seenOf({ seen = [] }: FileTest): TestCall['seen'] {
    const known = seen.length > 0 ? this.state.labels : [];
    const unknown = seen.find((label) => !known.includes(label));
    if (unknown) throw new TestFault('seen', `nothing is labelled "${unknown}"${hintAt(unknown, known)}`);
    return { all: seen, sure: seen };
  }

  private principalOf(test: FileTest, now: number): Principal {
    const { caller } = test;
    const agent = caller.agent === undefined ? undefined : this.state.agent(caller.agent, now);
    if (caller.agent && !agent) throw this.noSuch('caller', 'agent', caller.agent);
    const names = this.groupsOf(caller, now);
    const groups = (names ?? []).map((name) => {
      const group = this.state.group(name, now);
      if (!group) throw this.noSuch('caller', 'group', name);
      return group;
    });
    const { id: workspace } = this.state.workspace;
    const email = caller.person ?? 'somebody@example.invalid';
    const member =
      names &&
      ({
        ...{
          id: idOf('person', email),
          workspace,
          email,
          suspended: false,
          emailVerified: null,
          pause: null,
        },
        role: caller.role ?? this.resolver.known.people?.get(email)?.role ?? 'member',
        groupIds: groups.map(({ id }) => id),
        // They have switched on what they try.
        switches: { [calleeOf(test).label]: true },
      } as Member);
    const kind = caller.keyKind ?? (!member ? 'agent' : agent?.kind === 'bound' ? 'platform' : 'personal');
    return { workspace, key: { kind, allowTools: false }, agent, member, groups };
  }

  /** Undefined if the call is made for no person. */
  private groupsOf({ person, groups, role }: FileTest['caller'], now: number): string[] | undefined {
    if (!person) return groups ?? (role && []);
    const { known, wanted } = this.resolver;
    if (known.people) {
      const real = known.people.get(person);
      const stays = (name: string): boolean =>
        wanted.groups.has(name) && !(Date.parse(real!.groupsUntil[name] ?? '') <= now);
      if (real) return groups ?? real.groups.filter(stays);
      const hint = hintAt(person, known.people.keys()) || '; invite them, or give only groups or a role';
      throw new TestFault('caller', `${person} is not in this workspace${hint}`);
    }
    const isNamed =
      this.state.rules.values().some((rule) => rule.person === person || rule.when?.includes(person)) ||
      wanted.agents.values().some(({ people }) => people.includes(person));
    if (groups || role || isNamed) return groups ?? [];
    throw new TestFault(
      'caller',
      `nothing else in the file names ${person}; give their groups, if only as []`,
    );
  }

  private subjectOf(test: FileTest, { member }: Principal): Pick<TestCall, 'connection' | 'target' | 'args'> {
    const { label, name } = calleeOf(test);
    const args = test.arguments ?? {};
    if (!label) throw new TestFault('tool', 'give its connection too, or write LABEL__NAME');
    if (test.personal) {
      if (!member)
        throw new TestFault('personal', 'only a person has personal connections; give one as the caller');
      const stored = readNamedTarget(name, { label });
      return {
        connection: this.state.personalConnection(
          label,
          member,
          stored,
          test.personal === true ? undefined : test.personal,
        ),
        target: mcpTarget(name, stored),
        args,
      };
    }
    const connection = this.state.connection(label);
    if (!connection) throw this.noSuch(test.connection ? 'connection' : 'tool', 'connection', label);
    const { live, wanted, known } = this.resolver;
    const entry = wanted.connections.get(label);
    const provider = entry && this.resolver.providerOf(entry);
    const stored =
      provider && /^[A-Z]+ \//.test(name) ? name : readNamedTarget(name, this.resolver.contextOf(label)!);
    if (provider)
      return {
        connection,
        ...shapedRequest(connection, provider, targetOfWritten(provider, connection, stored, args)),
      };

    const listed = known.listedTargets.get(label);
    // A server at another URL may have other tools.
    if (
      listed &&
      shownUrl(live.connections.get(label) ?? {}) === shownUrl(entry ?? {}) &&
      !listed.has(stored) &&
      !toolShownAs(connection, targetOf(stored).name)
    )
      checkListed({ connection: label, target: name, force: /^prompt:/i.test(name) }, stored, listed);
    return { connection, ...shapedQuestion(connection, { target: mcpTarget(name, stored), args }) };
  }

  private noSuch(field: keyof FileTest, noun: 'agent' | 'group' | 'connection', name: string): TestFault {
    const names = this.resolver.wanted[`${noun}s`].keys();
    return new TestFault(field, this.resolver.noSuch(noun, name) + hintAt(name, names));
  }
}

/** A URI is judged as it would be sent, and not as a rule would store it. */
function mcpTarget(written: string, stored: string): McpTarget {
  const uri = /^resource:\s*(.+)$/is.exec(written)?.[1];
  return uri ? { kind: 'resource', name: uri } : targetOf(stored);
}

function hintAt(name: string, known: Iterable<string>): string {
  const nearest = nearestName(name, known);
  return nearest ? `. Did you mean "${nearest}"?` : '';
}
