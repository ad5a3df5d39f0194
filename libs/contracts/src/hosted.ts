import { z } from 'zod';
import type { Failure } from './errors.js';
import { digestJson } from './json.js';

/** Where a secret may go. With `expose` the program gets it; otherwise the proxy puts it into requests. */
const secretUseSchema = z.object({
  /** Each a host or `host:port`. */
  hosts: z.array(z.string()),
  /** By lower-case name. */
  headers: z.array(z.string()),
  expose: z.boolean(),
});

/** What Vault holds for one variable. The runner goes by the use that is stored here, which no edit of PostgreSQL can change. */
export const hostedSecretSchema = secretUseSchema.extend({ value: z.string() });

/** No workspace's id begins with an underscore, so the runner's policy can name these secrets alone. */
export const HOSTED_CREDENTIALS = 'credentials/_hosted';

export function hostedSecretPath(workspace: string, secretId: string): string {
  return `${HOSTED_CREDENTIALS}/${workspace}/${secretId}`;
}

/** An exact version, of npm or of Python. */
export const PACKAGE_VERSION = /^\d[\w.+!-]{0,99}$/;

/** The program of a hosted server, and what its sandbox lets in and out. */
export const programSchema = z.object({
  command: z.string(),
  args: z.array(z.string()),
  /** The variables that are no secret. */
  env: z.record(z.string(), z.string()),
  /** By the name of their variable. */
  secrets: z.record(z.string(), secretUseSchema.extend({ secretId: z.uuid() })),
  /** The secrets of which each person enters their own. A launch has that person's among `secrets` instead. */
  ownSecrets: z.record(z.string(), secretUseSchema).optional(),
  /** Each a host or `host:port`. */
  allowedHosts: z.array(z.string()),
  mounts: z.array(z.object({ path: z.string(), writable: z.boolean() })),
  /** New whenever the package of `npx` or `uvx` is to be installed anew. */
  installId: z.uuid(),
  /** What that installation has turned out to be. A runner that lacks it installs this very version. */
  pinnedVersion: z.string().nullable(),
  homesEmptiedAt: z.string().optional(),
});

export const serverRefSchema = z.object({ workspace: z.string(), id: z.uuid() });

/** All that a runner is told of a server. It does not follow the registry's state, and so knows of no key or person. */
export const hostedServerSchema = serverRefSchema.extend({ program: programSchema });

export const SHARED_HOME = 'shared';

/**
 * The names of a server's homes begin with this UUID. Its `url` is part of it, so that another program does not get
 * what this one has written, and an edit that is undone finds the homes again.
 */
export function homesIdOf(url: string, { homesEmptiedAt }: Program): string {
  return digestJson([url, homesEmptiedAt ?? null]).replace(
    /(.{8})(.{4})(.{3})(.{3})(.{12}).*/,
    '$1-$2-8$3-8$4-$5',
  );
}

export const launchSchema = z.object({
  server: hostedServerSchema,
  /** Whose lasting home the program gets: `homesIdOf`, then `SHARED_HOME` or ids, joined by `+`. Null for one that is thrown away. */
  home: z
    .string()
    .regex(/^[\w+-]{1,120}$/)
    .nullable(),
});

export type HostedSecret = z.infer<typeof hostedSecretSchema>;
export type Program = z.infer<typeof programSchema>;
export type ServerRef = z.infer<typeof serverRefSchema>;
export type HostedServer = z.infer<typeof hostedServerSchema>;
export type Launch = z.infer<typeof launchSchema>;

export interface LogLine {
  time: string;
  /** Of stdout, only the lines that are no JSON. `runner` is a note on a start or an end. */
  source: 'stderr' | 'stdout' | 'installer' | 'runner';
  text: string;
}

export interface RefusedHost {
  host: string;
  reason: string;
  count: number;
  lastRefusedAt: string;
}

export interface HostedReport {
  /** Oldest first. */
  lines: LogLine[];
  /** Latest first. */
  refusedHosts: RefusedHost[];
}

export type ToProgram =
  /** The body goes to its stdin. */
  | { type: 'input' }
  /** Asks for a `pong`, which shows that the runner and the program are still there. */
  | { type: 'ping' };

export type FromProgram =
  /** The first message, unless that is a failure. */
  | { type: 'started' }
  /** The body is the next bytes of its stdout. */
  | { type: 'output' }
  | { type: 'pong' }
  /** The runner would like to stop it. Only the other side knows whether a call is running, and ends the stream if none is. */
  | { type: 'idle' }
  /** The last message: why it did not start, or has ended. */
  | { type: 'failure'; failure: Failure };
