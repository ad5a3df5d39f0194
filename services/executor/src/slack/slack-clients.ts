import { Injectable } from '@nestjs/common';
import type { SocketModeClient } from '@slack/socket-mode';
import type { Logger, LogLevel, WebClient, WebClientOptions } from '@slack/web-api';
import { credentialPath } from '#contracts/credentials';
import { slackSecretSchema } from '#contracts/slack';
import type { SlackApp } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { Vault } from '#infrastructure/vault/vault';
import { Egress } from '#upstream/egress/egress';

export const TIMEOUT_MS = 10_000;

export interface SlackClient {
  /** Speaks with the bot token. */
  bot: WebClient;
  /** Speaks with the app-level token. */
  app: WebClient;
  /** As far as the app-level token tells. */
  appId?: string;
  /** For one connection, which the signal ends. */
  socket(signal: AbortSignal): SocketModeClient;
}

/** A workspace's app for as long as its set-up stays as it is. */
export interface Session {
  app: SlackApp;
  client(): Promise<SlackClient>;
}

const ignore = (): void => undefined;
/** The SDK would log payloads. Its failures reach Toolgate as errors. */
const logger: Logger = {
  ...{ debug: ignore, info: ignore, warn: ignore, error: ignore, setLevel: ignore, setName: ignore },
  getLevel: () => 'error' as LogLevel,
};

/** Loads the SDK when it is first needed, and has it go through the egress guard to the operator's address alone. */
@Injectable()
export class SlackClients {
  constructor(
    private readonly settings: Settings,
    private readonly vault: Vault,
    private readonly egress: Egress,
  ) {}

  async open({ workspace, secretId }: Pick<SlackApp, 'workspace' | 'secretId'>): Promise<SlackClient> {
    const { botToken, appToken } = slackSecretSchema.parse(
      await this.vault.read(credentialPath(workspace, secretId)),
    );
    const { WebClient } = await import('@slack/web-api');
    const { SocketModeClient } = await import('@slack/socket-mode');
    // The SDK's own retries would outlast a replica's turn, and a failure of its reconnecting cannot be caught.
    const options = (): WebClientOptions => ({
      slackApiUrl: `${this.settings.TOOLGATE_SLACK_URL}/api/`,
      allowAbsoluteUrls: false,
      fetch: this.egress.fetcher({ isPersonal: false }, TIMEOUT_MS),
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
    });
    return {
      bot: new WebClient(botToken, { ...options(), logger }),
      app: new WebClient(appToken, { ...options(), logger }),
      appId: /^xapp-\d+-(A[A-Z0-9]+)-/.exec(appToken)?.[1],
      socket: (signal) =>
        new SocketModeClient({
          appToken,
          logger,
          autoReconnectEnabled: false,
          clientPingTimeout: 15_000,
          clientOptions: options(),
          dispatcher: this.egress.webSocketDispatcher(signal),
        }),
    };
  }
}
