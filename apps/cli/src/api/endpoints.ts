import { existsSync, readFileSync } from 'node:fs';
import type { Instance } from '#admin/instance.schema';
import { connectionFileIn, defaultAgentKeyFileIn, homeOf } from '#launcher/home/home-paths';
import { CliError } from '../terminal/cli-error.js';
import { type Endpoint, readJson, send } from './http.js';

interface LocalStack {
  adminUrl: string;
  edgeUrl: string;
  adminKey: string;
}

const CALLING_KEY = /^tg_(agent|personal|webhook|platform)_/;

/** The local stack's keys go to the local stack alone, whatever URL the environment names. */
export function locateAdmin(env: NodeJS.ProcessEnv): Endpoint {
  const url = urlSetting(env, 'TOOLGATE_ADMIN_URL');
  const key = keySetting(env, 'TOOLGATE_KEY');
  if (url && key) return { url, key };
  const local = localStack(env);
  if (url && url !== local?.adminUrl)
    throw new CliError(
      'invalid',
      'TOOLGATE_ADMIN_URL is set: set TOOLGATE_KEY to a management key or the admin key.',
    );
  if (local) return { url: local.adminUrl, key: key ?? local.adminKey };
  throw new CliError(
    'unreachable',
    `No Toolgate runs in ${homeOf(env)}. Start one with "toolgate start", or set TOOLGATE_ADMIN_URL and TOOLGATE_KEY.`,
  );
}

export const isLocalStack = (env: NodeJS.ProcessEnv, adminUrl: string): boolean =>
  localStack(env)?.adminUrl === adminUrl;

export async function locateEdgeUrl(env: NodeJS.ProcessEnv): Promise<string> {
  const url = urlSetting(env, 'TOOLGATE_EDGE_URL');
  if (url) return url;
  const admin = locateAdmin(env);
  const local = urlSetting(env, 'TOOLGATE_ADMIN_URL') ? undefined : localStack(env);
  if (local) return local.edgeUrl;
  if (CALLING_KEY.test(admin.key))
    throw new CliError('invalid', 'Set TOOLGATE_EDGE_URL to the address of the MCP endpoint, without /mcp.');
  const response = await send(admin, { path: '/api/v1/instance', timeoutMs: 30_000 });
  return (await readJson<Instance>(admin.url, response)).edgeUrl;
}

export async function locateEdge(env: NodeJS.ProcessEnv, workspace: string): Promise<Endpoint> {
  const url = await locateEdgeUrl(env);
  const general = keySetting(env, 'TOOLGATE_KEY') ?? '';
  const key = keySetting(env, 'TOOLGATE_AGENT_KEY') ?? (CALLING_KEY.test(general) ? general : undefined);
  if (key) return { url, key };
  const file = defaultAgentKeyFileIn(homeOf(env));
  if (workspace === 'default' && url === localStack(env)?.edgeUrl && existsSync(file))
    return { url, key: readFileSync(file, 'utf8').trim() };
  throw new CliError(
    'invalid',
    'Set TOOLGATE_AGENT_KEY to a key that calls tools; "toolgate keys create --agent NAME" makes one.',
  );
}

/** The file in which the local stack keeps the key of its agent `default`, if the key there begins like this. */
export function defaultKeyFileWith(
  env: NodeJS.ProcessEnv,
  adminUrl: string,
  prefix: string,
): string | undefined {
  const file = defaultAgentKeyFileIn(homeOf(env));
  const isThere =
    existsSync(file) && isLocalStack(env, adminUrl) && readFileSync(file, 'utf8').startsWith(prefix);
  return isThere ? file : undefined;
}

function localStack(env: NodeJS.ProcessEnv): LocalStack | undefined {
  const file = connectionFileIn(homeOf(env));
  if (!existsSync(file)) return undefined;
  try {
    const stack = JSON.parse(readFileSync(file, 'utf8')) as LocalStack;
    if (URL.canParse(stack.adminUrl) && URL.canParse(stack.edgeUrl) && stack.adminKey) return stack;
  } catch {
    // The parser's error is dropped, because its message would quote the admin key.
  }
  throw new CliError(
    'unreachable',
    `Cannot read ${file}. Run this as the user who started Toolgate, or start it again.`,
  );
}

function urlSetting(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = env[name]?.trim();
  if (!value) return undefined;
  const url = URL.parse(value);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, '');
  throw new CliError('invalid', `${name} must be an http or https URL, without a user or a query.`);
}

function keySetting(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const key = env[name]?.trim().replace(/^Bearer +/i, '');
  if (!key || /^[!-~]+$/.test(key)) return key || undefined;
  throw new CliError('invalid', `${name} has a space or another character that no key has.`);
}
