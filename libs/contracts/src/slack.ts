import { z } from 'zod';

export const slackSecretSchema = z.object({ botToken: z.string(), appToken: z.string() });

/** Somebody in Slack, as Slack itself names them. */
export const slackUserSchema = z.object({ teamId: z.string().max(64), userId: z.string().max(64) });

/** What Slack says of a bot token. */
export interface SlackInstallation {
  teamId: string;
  team: string;
  botId: string;
}

export interface SlackHealth {
  status: 'connecting' | 'connected' | 'failing';
  lastError: string | null;
}

const MAX_COMMAND_LENGTH = 32;

/** A Slack team may have the apps of several workspaces, and sends a command to only one app. */
export function slackCommandOf(workspace: string): string {
  return (workspace === 'default' ? '/toolgate' : `/toolgate-${workspace}`).slice(0, MAX_COMMAND_LENGTH);
}
