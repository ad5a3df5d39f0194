import type { AccountView } from '#admin/account.schema';
import type { RuleView } from '#admin/rule.schema';
import type { ServerView } from '#admin/server.schema';
import { audienceOf } from '../api/rule-audience.js';
import { counted } from '../terminal/output.js';

export interface Concern {
  label: string;
  /** Of the connection, if that is what the concern is about. */
  status?: ServerView['status'];
  problem: string;
  remedy: string;
  /** Whether calls to the connection fail. */
  isBroken: boolean;
}

/** What a manager should do about the servers and accounts that are not switched off. */
export function concernsOf(servers: ServerView[], accounts: AccountView[]): Concern[] {
  const changes = [...servers, ...accounts]
    .filter(({ enabled, health }) => enabled && health.pendingChanges > 0)
    .map(({ label, health, ...rest }) => ({
      label,
      problem: `${counted(health.pendingChanges, 'change')} to accept.`,
      remedy: `toolgate ${'url' in rest ? 'servers' : 'accounts'} changes ${label}`,
      isBroken: false,
    }));
  return [...[...servers, ...accounts].flatMap(concernOfStatus), ...changes];
}

function concernOfStatus(connection: ServerView | AccountView): Concern[] {
  const { label, status, health, stopReason } = connection;
  if (stopReason)
    return [{ label, status, problem: stopReason, remedy: 'toolgate workspaces show', isBroken: true }];
  if (status === 'healthy' || status === 'unchecked' || status === 'disabled') return [];
  const problem = health.error?.message ?? 'A tool has asked for more permissions.';
  return [{ label, status, problem, remedy: remedyOf(connection), isBroken: health.error !== null }];
}

function remedyOf(connection: ServerView | AccountView): string {
  const { label, status } = connection;
  const isServer = 'url' in connection;
  const command = isServer ? 'toolgate servers' : 'toolgate accounts';
  if (isServer && connection.command) return `${command} logs ${label}`;
  if (status === 'unreachable' || status === 'failing')
    return isServer ? `${command} discover ${label}` : `toolgate audit --connection ${label}`;
  const { type, clientId } = (isServer && connection.droppedAuth) || connection.auth;
  const hasOwnSecret = status === 'credential_refused' && (type !== 'oauth' || clientId);
  if (status !== 'needs_credential' && !hasOwnSecret) return `${command} connect ${label}`;
  return `${command} update ${label} --auth ${type === 'none' ? 'bearer' : type}`;
}

/** A block that matches nothing looks like protection, and gives none. */
export function concernsOfRules(rules: RuleView[], servers: ServerView[]): Concern[] {
  const undiscovered = new Set(
    servers.filter(({ health }) => health.toolCount === null).map(({ label }) => label),
  );
  return rules
    .filter(({ matchesNothing }) => matchesNothing)
    .map((rule) => {
      const { id, connection: label, target, effect } = rule;
      const [reason, remedy] = undiscovered.has(label)
        ? ['the server has not been discovered', `toolgate servers discover ${label}`]
        : ['no such name is listed', `toolgate rules remove ${id}`];
      const problem = `The ${effect} rule on "${target}" for ${audienceOf(rule)} matches nothing: ${reason}.`;
      return { label, problem, remedy, isBroken: false };
    });
}
