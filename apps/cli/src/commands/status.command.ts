import type { Command } from 'commander';
import type { AccountView } from '#admin/account.schema';
import type { RuleView } from '#admin/rule.schema';
import type { ServerView } from '#admin/server.schema';
import type { WorkspaceView } from '#admin/workspace.schema';
import { ownRole } from '../api/own-role.js';
import { fieldsOf } from '../terminal/output.js';
import type { CommandContext } from './command-context.js';
import { concernsOf, concernsOfRules } from './concerns.js';
import { concernsOfInspections } from './inspection-concerns.js';
import { concernsOfKeys } from './key-concerns.js';
import { concernsOfSinks } from './sink-concerns.js';
import { concernsOfSlack } from './slack-concerns.js';
import { concernsOfWebhooks } from './webhook-concerns.js';

export function define(command: Command, context: CommandContext): void {
  command.action(async () => {
    const { api, output } = context;
    const [{ defaultEffect, paused, pauseReason }, servers, accounts, rules, approvals] = await Promise.all([
      api.get<WorkspaceView>(''),
      api.list<ServerView>('/servers'),
      api.list<AccountView>('/accounts'),
      api.list<RuleView>('/rules'),
      api.list('/approvals', { status: 'pending' }),
    ]);
    const attention = [...concernsOf(servers, accounts), ...concernsOfRules(rules, servers)];
    if (paused) {
      const problem = `It is paused, so every call is refused. ${pauseReason ?? ''}`.trim();
      attention.unshift({
        label: api.workspace,
        problem,
        remedy: 'toolgate workspaces resume',
        isBroken: true,
      });
    }
    const role = await ownRole(api);
    attention.push(
      ...(await concernsOfWebhooks(api, role)),
      ...(await concernsOfSinks(api, role)),
      ...(await concernsOfSlack(api)),
      ...(await concernsOfInspections(api)),
      ...(await concernsOfKeys(api)),
    );
    const summary = {
      adminUrl: api.url,
      workspace: api.workspace,
      defaultEffect,
      servers: servers.length,
      tools: servers.reduce((sum, { health }) => sum + (health.toolCount ?? 0), 0),
      accounts: accounts.length,
      rules: rules.length,
      pendingApprovals: approvals.length,
    };
    output.result({ ...summary, attention }, [
      ...fieldsOf(summary),
      ...attention.flatMap(({ label, problem, remedy }) => ['', `${label}: ${problem}`, `  ${remedy}`]),
    ]);
    if (role === 'member') output.remark('As a member, you are shown only what is yours.');
  });
}
