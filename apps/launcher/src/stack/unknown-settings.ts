import { settingsSchema } from '#infrastructure/settings';
import { nearestName } from '#policy/spelling';

const PREFIX = 'TOOLGATE_';
/** Read by the launcher, the other commands or Compose, and by no service. */
const OUTSIDE_SERVICES = [
  'HOME',
  'CACHE',
  'CONTAINERS',
  'RERUN_BY',
  'RUNNER_OPS_PORT',
  'KEY',
  'AGENT_KEY',
  'WORKSPACE',
  'PUBLISH_HOST',
];
const KNOWN = [
  ...Object.keys(settingsSchema.shape).flatMap((name) =>
    name.startsWith(PREFIX) ? [name.slice(PREFIX.length)] : [],
  ),
  ...OUTSIDE_SERVICES,
];

/** Kubernetes gives a pod such variables for each Service in its namespace, and one may be named toolgate-something. */
const isServiceLink = (name: string, value: string): boolean =>
  /_SERVICE_(HOST$|PORT(_|$))|_PORT_\d+_(TCP|UDP|SCTP)(_|$)/.test(name) ||
  (name.endsWith('_PORT') && /^(tcp|udp|sctp):\/\//.test(value));

/** A control character in a name could otherwise steer the terminal. */
const printable = (name: string): string =>
  name.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A line for each TOOLGATE_* variable that nothing reads. It leaves out the value, which may be a secret. */
export function unknownSettingWarnings(environment: NodeJS.ProcessEnv): string[] {
  return Object.entries(environment).flatMap(([name, value = '']) => {
    if (!name.startsWith(PREFIX) || !value.trim() || isServiceLink(name, value)) return [];
    const given = name.slice(PREFIX.length);
    if (KNOWN.includes(given) || given.startsWith('TEST_')) return [];
    const nearest = nearestName(given, KNOWN);
    const hint = nearest ? ` Did you mean ${PREFIX}${nearest}?` : '';
    return [`Warning: ${printable(name)} is not a setting, and is ignored.${hint}`];
  });
}
