import { once } from 'node:events';
import { SetupError } from '#bootstrap/setup-error';
import { writePrivateFile } from '../system/private-file.js';
import { userSettings } from '../stack/service-environment.js';
import { shellQuote } from '../system/shell-quote.js';
import { connectionFileIn, homeOf } from '../home/home-paths.js';
import { userPackageSettings } from '../stack/package-settings.js';
import { type Stack, startStack } from '../stack/stack.js';
import { unknownSettingWarnings } from '../stack/unknown-settings.js';
import { AdminClient } from '../first-use/admin-client.js';
import { provideDefaultAgentKey } from '../first-use/default-agent.js';
import { watchForInterruption } from '../system/interruption.js';
import { adminSignInLink } from '../first-use/sign-in-link.js';

export async function start(): Promise<void> {
  for (const warning of unknownSettingWarnings(process.env)) console.error(warning);
  const home = homeOf(process.env);
  const adminPort = portSetting('TOOLGATE_ADMIN_PORT', 8080);
  const edgePort = portSetting('TOOLGATE_EDGE_PORT', 8081);
  if (adminPort === edgePort && adminPort !== 0) {
    throw new SetupError(
      `TOOLGATE_ADMIN_PORT and TOOLGATE_EDGE_PORT are both ${adminPort}: give each its own port.`,
    );
  }

  const signal = watchForInterruption();
  const interrupted = once(signal, 'abort');
  const env = { TOOLGATE_HOSTING: 'on', ...userSettings(process.env) };
  let stack: Stack | undefined;
  try {
    const forRunner = await userPackageSettings(process.env, home);
    stack = await startStack({
      home,
      adminPort,
      edgePort,
      env,
      adjustEnvironment: (service, _, given) => (service === 'runner' ? forRunner(given) : given),
      restartCrashed: true,
      signal,
      onProgress: console.log,
    });
    const { adminUrl, edgeUrl, natsUrl, adminKey } = stack;
    const admin = new AdminClient(stack, signal);
    const keyFile = await provideDefaultAgentKey(home, edgeUrl, admin);
    // Refused where only single sign-on lets people in.
    const link = await adminSignInLink(admin).catch(() => adminUrl);
    writePrivateFile(
      connectionFileIn(home),
      `${JSON.stringify({ adminUrl, edgeUrl, natsUrl, adminKey }, null, 2)}\n`,
    );
    console.log(readyMessage(stack, home, keyFile, link));
    await interrupted;
    console.log('Stopping, once running calls have finished');
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await stack?.stop();
  }
  console.log(`Toolgate has stopped. Its data stays in ${home}`);
}

function portSetting(name: string, byDefault: number): number {
  const value = process.env[name] || String(byDefault);
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new SetupError(`${name} is "${value}": set it to a port from 1 to 65535, or to 0 for any free one.`);
}

function readyMessage(
  { adminUrl, edgeUrl, internals }: Stack,
  home: string,
  keyFile: string,
  link: string,
): string {
  // The shell reads the key, which keeps it out of terminal logs and CI output.
  const header = `--header "Authorization: Bearer $(cat ${shellQuote(keyFile)})"`;

  return `
Toolgate is ready.

  Console       ${link}
  MCP endpoint  ${edgeUrl}/mcp
  Admin API     ${adminUrl}/api/v1/workspaces/default
  OpenAPI       ${adminUrl}/api/v1/openapi.json
  Admin key     "adminKey" in ${connectionFileIn(home)}
  Logs          ${internals.logDirectory}

Connect an MCP client as the agent "default":

  claude mcp add --transport http toolgate ${edgeUrl}/mcp ${header}
  npx @modelcontextprotocol/inspector@latest --cli ${edgeUrl}/mcp --transport http ${header} --method tools/list

The console's link signs you in once; "toolgate console" prints another. Ctrl-C stops everything.`;
}
