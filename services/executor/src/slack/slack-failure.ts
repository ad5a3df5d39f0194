import { ToolgateError } from '#contracts/errors';
import { asToolgateError } from '#infrastructure/log';

export interface SlackFailure {
  message: string;
  /** Slack's own word, if it has answered with one. */
  code?: string;
  retryAfterSeconds?: number;
}

/** The fields of the SDK's errors. Their classes cannot be imported without loading it. */
interface SdkError {
  code?: unknown;
  data?: { error?: unknown };
  retryAfter?: number;
  statusCode?: number;
  original?: unknown;
}

const NEW_TOKENS = 'The token is not valid, or no longer. Enter new ones.';
const INVITE = "Check the channel's id, and invite the app to the channel.";
const ADVICE = new Map([
  ['invalid_auth', NEW_TOKENS],
  ['token_revoked', NEW_TOKENS],
  ['token_expired', NEW_TOKENS],
  ['account_inactive', 'The app has been uninstalled.'],
  ['channel_not_found', INVITE],
  ['not_in_channel', INVITE],
  ['is_archived', 'The channel is archived.'],
  ['missing_scope', 'The bot token needs chat:write, and the app-level token connections:write.'],
]);

/** Quotes no text of an answer but an error's code, since a proxy's page could repeat the token. */
export function failureOf(error: unknown): SlackFailure {
  const { code: kind, data, retryAfter, statusCode, original } = (error ?? {}) as SdkError;
  if (error instanceof ToolgateError) return { message: error.message };
  if (original instanceof ToolgateError) return { message: `Slack cannot be reached. ${original.message}` };
  if (retryAfter !== undefined)
    return { message: `Slack's rate limit is reached, for ${retryAfter} s.`, retryAfterSeconds: retryAfter };
  if (typeof data?.error === 'string' && /^[a-z_]{1,60}$/.test(data.error))
    return {
      code: data.error,
      message: `Slack answered ${data.error}. ${ADVICE.get(data.error) ?? ''}`.trim(),
    };
  if (statusCode) return { message: `Slack answered HTTP ${statusCode}.` };
  if (data) return { message: "The answer is not one of Slack's." };
  const isOfSdk = !error || String(kind).startsWith('slack_');
  return { message: isOfSdk ? 'The connection to Slack failed.' : asToolgateError(error).message };
}

/** From a second up to half a minute, unless Slack has named a time. */
export function pauseSeconds(failures: number, failure?: SlackFailure): number {
  return Math.min(failure?.retryAfterSeconds ?? Math.min(2 ** (failures - 1), 30), 3600);
}
