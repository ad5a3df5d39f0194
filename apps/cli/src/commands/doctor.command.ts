import type { Command } from 'commander';
import type { AccountView } from '#admin/account.schema';
import type { Hosting } from '#admin/hosted.schema';
import type { ServerView } from '#admin/server.schema';
import { locateEdgeUrl } from '../api/endpoints.js';
import { requireReady } from '../api/http.js';
import { ownRole } from '../api/own-role.js';
import { CliError } from '../terminal/cli-error.js';
import { counted, tableOf } from '../terminal/output.js';
import type { CommandContext } from './command-context.js';
import { concernsOf } from './concerns.js';
import { concernsOfInspections } from './inspection-concerns.js';
import { concernsOfSinks } from './sink-concerns.js';
import { concernsOfSlack } from './slack-concerns.js';
import { concernsOfWebhooks } from './webhook-concerns.js';

interface Finding {
  check: string;
  result: 'ok' | 'warning' | 'failed';
  detail: string;
}

export function define(command: Command, context: CommandContext): void {
  command.action(async () => {
    const findings: Finding[] = [];
    const failures: CliError[] = [];
    async function check(name: string, probe: () => Promise<string>): Promise<boolean> {
      try {
        findings.push({ check: name, result: 'ok', detail: await probe() });
        return true;
      } catch (error) {
        if (!(error instanceof CliError)) throw error;
        findings.push({ check: name, result: 'failed', detail: error.message });
        failures.push(error);
        return false;
      }
    }
    const ready = (url: string): Promise<string> => requireReady(url).then(() => url);
    const answers = (path: string, query: object, detail: string): Promise<string> =>
      context.api.get(path, query).then(() => detail);

    // Each check goes through the service that it names. Without the first two, the rest would only repeat them.
    if (
      (await check('registry', () => ready(context.api.url))) &&
      (await check('key', () => answers('', {}, `accepted in the workspace ${context.workspace}`)))
    ) {
      await check('edge', async () => ready(await locateEdgeUrl(context.terminal.env)));
      await check('executor', () => answers('/approvals', { limit: 1 }, 'lists approvals'));
      await check('audit', () => answers('/audit', { limit: 1 }, 'searches the log'));
      await check('vault', () => answers('/api/v1/audit/public-key', {}, 'gives the key of the audit log'));
      await check('connections', async () => {
        const servers = await context.api.list<ServerView>('/servers');
        const accounts = await context.api.list<AccountView>('/accounts');
        const role = await ownRole(context.api);
        if (role === 'admin' && servers.some(({ command: program, enabled }) => program && enabled))
          await check('runner', async () => {
            const { refusal } = await context.api.get<Hosting>('/hosting');
            if (refusal) throw new CliError('unreachable', refusal);
            return 'has a sandbox that works';
          });
        for (const { label, problem, remedy, isBroken } of [
          ...concernsOf(servers, accounts),
          ...(await concernsOfWebhooks(context.api, role)),
          ...(await concernsOfSinks(context.api, role)),
          ...(await concernsOfInspections(context.api)),
          ...(await concernsOfSlack(context.api)),
        ]) {
          findings.push({
            check: label,
            result: isBroken ? 'failed' : 'warning',
            detail: `${problem} Try: ${remedy}`,
          });
          if (isBroken) failures.push(new CliError('upstream', problem));
        }
        return `${counted(servers.length, 'server')} and ${counted(accounts.length, 'account')} looked at`;
      });
    }

    context.output.result(
      findings,
      tableOf(findings, {
        CHECK: (row) => row.check,
        RESULT: (row) => row.result,
        DETAIL: (row) => row.detail,
      }),
    );
    if (failures[0]) throw new CliError(failures[0].kind, `${counted(failures.length, 'check')} failed.`);
  });
}
