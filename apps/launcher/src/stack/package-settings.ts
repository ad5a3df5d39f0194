import { execFile } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { findOnPath } from '#bootstrap/command-runner';
import { objectOf } from '#contracts/json';
import { writePrivateFile } from '../system/private-file.js';

type Variables = Record<string, string>;

const URL_SETTING = /^\s*((?:@[\w.-]+:)?registry|(?:https-)?proxy)\s*=\s*["']?([^\s"']+)/gm;
const VARIABLE = /\$\{(\w+)\}/g;

/**
 * What the user's own npm and uv would go by, for the runner, which does not see their files. It returns a function
 * that adds this to the runner's environment, in which a setting that is already there counts for more.
 */
export async function userPackageSettings(
  user: NodeJS.ProcessEnv,
  home: string,
): Promise<(env: Variables) => Variables> {
  const npm = await npmConfiguration(user);
  const registries = Object.entries(npm).flatMap(([name, value]) => {
    const [isRegistry, scope] = /^(?:(@[\w.-]+):)?registry$/.exec(name) ?? [];
    const url = isRegistry && withoutCredentials(value);
    return url ? `${scope ? `${scope}=` : ''}${url}` : [];
  });
  const found = {
    TOOLGATE_HOSTED_NPM_REGISTRY: registries.join(','),
    TOOLGATE_HOSTED_PYTHON_INDEX: withoutCredentials(pythonIndex(user)),
    TOOLGATE_HOSTED_PYTHON: pythons(user).join(','),
  };
  return (env) => ({ ...found, ...proxies(npm, env), ...env, ...authorities(npm.cafile, env, home) });
}

async function npmConfiguration(env: NodeJS.ProcessEnv): Promise<Record<string, unknown>> {
  // Not in the checkout, whose .npmrc is about Toolgate's own packages.
  const listing = promisify(execFile)('npm', ['config', 'list', '--json'], {
    env,
    cwd: '/',
    timeout: 10_000,
  });
  const listed = await listing.then(({ stdout }) => objectOf(JSON.parse(stdout))).catch(() => objectOf({}));
  // npm leaves out a URL that has credentials. Without it, private names would be looked up in the public registry.
  const files = [listed.globalconfig, listed.userconfig].map(String).filter(existsSync);
  const lines = files.flatMap((file) => [...readFileSync(file, 'utf8').matchAll(URL_SETTING)]);
  const expand = (text = ''): string => text.replace(VARIABLE, (_, name: string) => env[name] ?? '');
  const variables = Object.entries(env).map(([name, value]) => [
    /^npm_config_(.+)/.exec(name.toLowerCase())?.[1]!.replace('_', '-'),
    value,
  ]);
  return {
    ...Object.fromEntries([...lines.map(([, name, value]) => [name, expand(value)]), ...variables]),
    ...listed,
  };
}

/** A package's scripts could read them. */
function withoutCredentials(given: unknown): string {
  const url = URL.parse(String(given));
  return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname : '';
}

function pythonIndex(user: NodeJS.ProcessEnv): unknown {
  const folder = user.XDG_CONFIG_HOME || path.join(user.HOME ?? homedir(), '.config');
  const configured = [user.UV_CONFIG_FILE || path.join(folder, 'uv/uv.toml'), '/etc/uv/uv.toml'].map(
    (file) => {
      try {
        const { index = [], 'index-url': url } = parseToml(readFileSync(file, 'utf8'));
        return (index as Variables[]).find((each) => each.default)?.url ?? url;
      } catch {
        return undefined;
      }
    },
  );
  return [user.UV_DEFAULT_INDEX, user.UV_INDEX_URL, ...configured].find(Boolean);
}

function pythons(user: NodeJS.ProcessEnv): string[] {
  const data = user.XDG_DATA_HOME || path.join(user.HOME ?? homedir(), '.local/share');
  const managed = user.UV_PYTHON_INSTALL_DIR || path.join(data, 'uv/python');
  const names = globSync('cpython-*/bin/python3', { cwd: managed });
  return [...findOnPath('python3'), ...names.map((name) => path.join(managed, name))];
}

function proxies(npm: Record<string, unknown>, env: Variables): Variables {
  const proxy = npm['https-proxy'] || npm.proxy;
  const hasOwn = Object.keys(env).some((name) => /^(https?|no)_proxy$/i.test(name));
  if (hasOwn || typeof proxy !== 'string') return {};
  return {
    HTTPS_PROXY: proxy,
    HTTP_PROXY: proxy,
    NO_PROXY: [npm.noproxy, 'localhost', '127.0.0.1'].flat().filter(Boolean).join(','),
  };
}

/** Node takes only one file. */
function authorities(cafile: unknown, env: Variables, home: string): Variables {
  if (typeof cafile !== 'string' || !existsSync(cafile)) return {};
  const files = [env.NODE_EXTRA_CA_CERTS ?? '', cafile].filter(existsSync);
  const joined = path.join(home, 'runner-authorities.pem');
  writePrivateFile(joined, files.map((file) => readFileSync(file, 'utf8')).join('\n'));
  return { NODE_EXTRA_CA_CERTS: joined };
}
