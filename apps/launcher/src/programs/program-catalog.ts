import { condaInstallers } from '#bootstrap/conda-installer';
import { isRoot } from '#bootstrap/paths';
import type { Installer } from '#bootstrap/program-cache';
import { debianInstallers } from './debian-installer.js';

export interface Version {
  major: number;
  minor: number;
}

export interface Program {
  title: string;
  /** The versions that `accepts` takes, in words for an error message. */
  requirement: string;
  executable: string;
  /** Programs that must sit beside it. */
  companions?: string[];
  /** Finds major and minor in the answer to `--version`. */
  versionPattern: RegExp;
  accepts(version: Version): boolean;
  env: NodeJS.ProcessEnv;
  user?: { uid: number; gid: number };
  cacheKey: string;
  installers: Installer[];
  image: string;
  /** The setting that names an existing server instead. */
  setting: string;
}

export function isAtLeast(version: Version, major: number, minor: number): boolean {
  return version.major > major || (version.major === major && version.minor >= minor);
}

/** What a version manager's shim needs to find the real program. */
const shimEnvironment = (): NodeJS.ProcessEnv => ({ PATH: process.env.PATH, HOME: process.env.HOME });

const NOBODY = { uid: 65534, gid: 65534 };

/** A data directory can only be opened by the major version that made it. */
export function postgresProgram(dataMajor?: number): Program {
  return {
    title: 'PostgreSQL',
    requirement: dataMajor ? `${dataMajor} (the version that made this home's data)` : '15 or later',
    executable: 'postgres',
    companions: ['initdb'],
    versionPattern: /\(PostgreSQL\) (\d+)\.(\d+)/,
    accepts: ({ major }) => (dataMajor ? major === dataMajor : major >= 15),
    env: { ...shimEnvironment(), LC_ALL: 'C' },
    // Postgres refuses to run as root.
    user: isRoot ? NOBODY : undefined,
    cacheKey: `postgresql-${dataMajor ?? 18}`,
    installers: condaInstallers(`postgresql=${dataMajor && dataMajor !== 18 ? dataMajor : '18.6'}`),
    image: `postgres:${dataMajor ?? 18}`,
    setting: 'TOOLGATE_DATABASE_URL',
  };
}

/** The heaps of NATS and Vault are small, so at Go's own pace they would spend a fifth of their time on collecting them. */
export const FEWER_COLLECTIONS = { GOGC: '400' };

export function natsProgram(): Program {
  return {
    title: 'NATS',
    requirement: '2.9 or later',
    executable: 'nats-server',
    versionPattern: /nats-server: v(\d+)\.(\d+)/,
    accepts: (version) => isAtLeast(version, 2, 9),
    env: shimEnvironment(),
    cacheKey: 'nats-server-2',
    installers: [...condaInstallers('nats-server=2'), ...debianInstallers('nats-server', 'usr/sbin')],
    image: 'nats:2.11-alpine',
    setting: 'TOOLGATE_NATS_URL',
  };
}

/** Vault embeds drivers that would otherwise probe cloud metadata addresses, even for `--version`. */
export const VAULT_QUIET_ENVIRONMENT = {
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
  AWS_EC2_METADATA_DISABLED: 'true',
};

export function vaultProgram(): Program {
  return {
    title: 'Vault',
    requirement: '1.15 or later',
    executable: 'vault',
    versionPattern: /Vault v(\d+)\.(\d+)/,
    accepts: (version) => isAtLeast(version, 1, 15),
    env: { ...shimEnvironment(), ...VAULT_QUIET_ENVIRONMENT },
    cacheKey: 'vault-2.0',
    installers: condaInstallers('vault=2.0.1'),
    image: 'hashicorp/vault:2.0',
    setting: 'VAULT_ADDR',
  };
}
