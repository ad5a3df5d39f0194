import * as v2 from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type Browser, chromium, type Page } from 'playwright-core';
import { QUIET_CHROMIUM_FLAGS, requireChromium } from './chromium.js';
import { serveOnLoopback } from './loopback-server.js';
import type { Loose } from './loose.js';

export type SdkVersion = '1.x' | '2.x';

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: requireChromium(), args: QUIET_CHROMIUM_FLAGS });
}

/** On the test identity provider's own page. */
export async function logInAtProvider(page: Page, login: string): Promise<void> {
  await page.getByLabel('Login').fill(login);
  await page.getByRole('button', { name: 'Log in' }).click();
}

/** From Toolgate's sign-in page, that for clients or the console's. */
export async function signInBySso(page: Page, login: string): Promise<void> {
  await page.getByRole('link', { name: /^Continue with/ }).click();
  await logInAtProvider(page, login);
}

/** `workspace` is for a person who has several. */
export async function allowClient(page: Page, workspace?: string): Promise<void> {
  if (workspace) await page.getByLabel('Workspace').selectOption(workspace);
  await page.getByRole('button', { name: 'Allow' }).click();
}

/** The SDK's client, told nothing but the URL. `asPerson` does what a person would on the pages that it opens. */
export async function connectThroughBrowser(
  sdk: SdkVersion,
  url: string,
  page: Page,
  asPerson: () => Promise<void>,
  clientOptions: object = {},
): Promise<Loose> {
  const callback = await serveOnLoopback((_request, response) => response.end('You can close this page.'));
  const redirectUrl = `${callback.origin}/callback`;
  const kept: Loose = {};
  const authProvider: Loose = {
    redirectUrl,
    clientMetadata: {
      client_name: `SDK ${sdk}`,
      redirect_uris: [redirectUrl],
      token_endpoint_auth_method: 'none',
    },
    redirectToAuthorization: (target: URL) => (kept.target = target),
  };
  for (const name of ['clientInformation', 'tokens', 'codeVerifier', 'discoveryState']) {
    authProvider[name] = () => kept[name];
    authProvider[`save${name[0]!.toUpperCase()}${name.slice(1)}`] = (value: unknown) => (kept[name] = value);
  }
  const info = { name: 'test', version: '1' };
  const newClient = (): Loose =>
    sdk === '1.x'
      ? new ClientV1(info, clientOptions)
      : new v2.Client(info, { versionNegotiation: { mode: 'auto' }, ...clientOptions });
  const newTransport = (): Loose =>
    new (sdk === '1.x' ? TransportV1 : v2.StreamableHTTPClientTransport)(new URL(url), { authProvider });

  const first = newTransport();
  const refusal: unknown = await newClient()
    .connect(first)
    .catch((error: unknown) => error);
  if (!kept.target) throw new Error(`The client did not send its person to sign in: ${String(refusal)}`);
  await page.goto(String(kept.target));
  await asPerson();
  await page.waitForURL(`${redirectUrl}?*`);
  const { searchParams } = new URL(page.url());
  await first.finishAuth(sdk === '1.x' ? searchParams.get('code') : searchParams);
  await callback.stop();

  const client = newClient();
  await client.connect(newTransport());
  return client;
}
