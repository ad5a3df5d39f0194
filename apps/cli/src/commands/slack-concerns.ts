import type { SlackView } from '#admin/slack.schema';
import type { AdminApi } from '../api/admin-api.js';
import type { Concern } from './concerns.js';

export async function concernsOfSlack(api: AdminApi): Promise<Concern[]> {
  const { status, lastError, channel } = await api.get<SlackView>('/slack');
  if (status !== 'failing') return [];
  const problem = `Deciding in Slack is failing. ${lastError}`;
  return [{ label: 'slack', problem, remedy: `toolgate slack set ${channel}`, isBroken: true }];
}
