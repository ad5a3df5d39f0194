import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { Program } from '#contracts/hosted';

/** A folder of the runner's, and where the program sees it. */
export interface Bind {
  source: string;
  target: string;
  writable: boolean;
}

/** An address on the sandbox's own loopback. */
export interface Endpoint {
  host: string;
  port: number;
}

/** A sandbox's only way out. The runner listens inside it, and so knows whose each connection is. */
export interface Network {
  /** What makes programs use it. */
  env: Record<string, string>;
  /** Read-only files, by their path in the sandbox. */
  files: Record<string, string>;
  endpoints: Endpoint[];
  accept(socket: Socket, endpoint: Endpoint): void;
  /** Ends all of its connections. */
  close(): void;
}

export interface SandboxPlan {
  argv: string[];
  env: Record<string, string>;
  /** The folder that is its home. Null for an empty one that is thrown away. */
  home: string | null;
  binds: Bind[];
  /** The folders that an admin has asked for. They are checked against the operator's settings for that workspace. */
  mounts?: { workspace: string; folders: Program['mounts'] };
  network: Network;
}

/** A program that runs in a sandbox. */
export interface Sandbox {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Resolves when none of its processes is left. `reason` is a sentence for people, such as which limit it met. */
  ended: Promise<{ isSuccess: boolean; reason: string }>;
  /** Closes its stdin, then sends SIGTERM, then SIGKILL. */
  stop(): void;
}
