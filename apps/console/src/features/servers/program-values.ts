import type { Server } from '../../api/api-types.js';
import type { Body } from '../../api/route-types.js';
import { joinWords, splitWords } from '../../text/command-line.js';

type Program = Pick<Body<'PATCH /servers/{label}'>, 'command' | 'args' | 'env' | 'allowedHosts' | 'mounts'>;

export interface Variable {
  name: string;
  kind: 'plain' | 'secret' | 'exposed';
  /** Of a secret: each person enters their own. */
  isOwn: boolean;
  value: string;
  hosts: string;
  headers: string;
}

/** The part of a server's form that only a hosted one has. */
export interface ProgramValues {
  isHosted: boolean;
  commandLine: string;
  variables: Variable[];
  allowedHosts: string;
  mounts: Server['mounts'];
}

export const NEW_VARIABLE: Variable = {
  name: '',
  kind: 'plain',
  isOwn: false,
  value: '',
  hosts: '',
  headers: '',
};

export const commandLineOf = ({ command, args }: Server): string => joinWords([command!, ...args]);

const itemsOf = (text: string): string[] => text.match(/[^\s,]+/g) ?? [];

export function variablesOf(server?: Server): Variable[] {
  return Object.entries(server?.env ?? {}).map(([name, each]) =>
    typeof each === 'string'
      ? { ...NEW_VARIABLE, name, value: each }
      : {
          name,
          kind: each.expose ? 'exposed' : 'secret',
          isOwn: each.grant === 'per_person',
          value: '',
          hosts: each.hosts.join(', '),
          headers: each.headers.join(', '),
        },
  );
}

export function programValuesOf(server?: Server): ProgramValues {
  return {
    isHosted: Boolean(server?.command),
    commandLine: server?.command ? commandLineOf(server) : '',
    variables: variablesOf(server),
    allowedHosts: server?.allowedHosts.join(', ') ?? '',
    mounts: server?.mounts ?? [],
  };
}

export function programSettingsOf({ commandLine, variables, allowedHosts, mounts }: ProgramValues): Program {
  const [command = '', ...args] = splitWords(commandLine) ?? [];
  const env = Object.fromEntries(variables.map((each) => [each.name.trim(), settingOf(each)]));
  // A secret that is entered is meant to arrive. A host that was taken off the list for a stored one stays off.
  const entered = variables.flatMap(({ kind, isOwn, value, hosts }) =>
    kind === 'secret' && value && !isOwn ? itemsOf(hosts) : [],
  );
  return { command, args, env, allowedHosts: [...new Set([...itemsOf(allowedHosts), ...entered])], mounts };
}

function settingOf({ kind, isOwn, value, hosts, headers }: Variable): NonNullable<Program['env']>[string] {
  if (kind === 'plain') return value;
  const use = kind === 'exposed' ? { expose: true } : { hosts: itemsOf(hosts), headers: itemsOf(headers) };
  return isOwn ? { ...use, grant: 'per_person' } : { ...use, value: value || undefined };
}
