import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Settings } from '#infrastructure/settings';
import { leavingRoot } from './leave-root.js';
import { hiddenFolders, type OpenBind } from './mounts.js';
import { seccompFilter } from './seccomp.js';
import { SHIM } from './shim.js';
import { ETC_FILES, isWithin, SANDBOX_HOME, SANDBOX_ID, type SystemView, TOOLS } from './system-view.js';

/** The programs that a sandbox is made with. */
export interface Toolkit {
  bwrap: string;
  prlimit: string;
  /** Only when the runner is root. */
  perl?: string;
  /** Where npm, uv and Python are looked for at each start, since they may be installed meanwhile. */
  searchPath: string;
  /** Not every kernel lets a sandbox change that setting of its own network. */
  opensLowPorts?: boolean;
}

export interface Bubblewrap {
  child: ChildProcess;
  /** Says which process is the sandbox's first. */
  info: Duplex;
  /** Closing it kills a sandbox that is still being made. A line on it says that this is no longer needed. */
  lifeline: Duplex;
  /** The folders inside that are kept in memory. */
  memoryFolders: string[];
}

const [LIFELINE_FD, INFO_FD, ARGUMENTS_FD, SECCOMP_FD, FIRST_FILE_FD] = [4, 5, 6, 7, 8];
/** Set to 0, it lets the shim listen on 80 and 443 for programs that know no proxy. Each network has its own. */
const LOWEST_PORT = '/proc/sys/net/ipv4/ip_unprivileged_port_start';
const GIB = 1024 ** 3;

/** Until bubblewrap has made the sandbox, `--die-with-parent` can miss the runner's death, or leave half of it waiting for ever. */
const GUARD = `echo 1000 >/proc/self/oom_score_adj; (read -r _ <&${LIFELINE_FD} || kill -KILL 0) ${INFO_FD}<&- & exec "$@" ${LIFELINE_FD}<&-`;

const ISOLATION = [
  ...[
    '--unshare-user',
    '--unshare-ipc',
    '--unshare-pid',
    '--unshare-net',
    '--unshare-uts',
    '--unshare-cgroup',
  ],
  ...['--disable-userns', '--cap-drop', 'ALL', '--new-session', '--die-with-parent', '--hostname', 'sandbox'],
  ...['--uid', SANDBOX_ID, '--gid', SANDBOX_ID, '--seccomp', SECCOMP_FD, '--info-fd', INFO_FD],
];

/** Starts a sandbox in which the shim waits to be told the program. */
export async function spawnBubblewrap(
  settings: Settings,
  { bwrap, prlimit, perl, opensLowPorts }: Toolkit,
  view: SystemView,
  binds: OpenBind[],
  networkFiles: Record<string, string>,
): Promise<Bubblewrap> {
  const files = Object.entries({
    ...ETC_FILES,
    ...networkFiles,
    ...(opensLowPorts && { [LOWEST_PORT]: '0' }),
  });
  const firstBindFd = FIRST_FILE_FD + files.length;
  const hasHome = binds.some(({ target }) => target === SANDBOX_HOME);
  const memoryFolders = ['/tmp', '/dev/shm', ...(hasHome ? [] : [SANDBOX_HOME])];
  const covered = foldersToCover(settings, view);
  const binding = (isSystem: boolean): (string | number)[] =>
    binds.flatMap(({ kind, writable, target }, index) =>
      (kind === 'system') === isSystem
        ? [writable ? '--bind-fd' : '--ro-bind-fd', firstBindFd + index, target]
        : [],
    );
  const options = [
    ...ISOLATION,
    ...binding(true),
    ...Object.entries(view.links).flatMap(([path, target]) => ['--symlink', target, path]),
    ...covered.flatMap((folder) => ['--tmpfs', folder]),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...memoryFolders.flatMap((folder) => ['--size', settings.TOOLGATE_HOSTED_TMP_BYTES, '--tmpfs', folder]),
    ...binding(false),
    ...files.flatMap(([path], index) => [
      ...(path === LOWEST_PORT ? ['--file'] : ['--perms', '0444', '--ro-bind-data']),
      FIRST_FILE_FD + index,
      path,
    ]),
    // Through a writable /proc, a program could lower its OOM score, or rewrite the process whose death ends it.
    ...[...covered, '/proc', '/dev', '/'].flatMap((folder) => ['--remount-ro', folder]),
    ...['--chdir', SANDBOX_HOME],
  ];
  const command = [
    ...(perl ? await leavingRoot(perl, bwrap, binds, firstBindFd) : [bwrap]),
    ...['--args', String(ARGUMENTS_FD), '--', prlimit, ...resourceLimits(settings), '--'],
    ...[`${TOOLS}/bin/node`, '--no-warnings', '-e', SHIM],
  ];
  const inputs = [
    options.map((option) => `${option}\0`).join(''),
    seccompFilter({ hasMounts: binds.some(({ kind }) => kind === 'mount') }),
    ...files.map(([, content]) => content),
  ];
  const child = spawn('/bin/sh', ['-c', GUARD, 'sandbox', ...command], {
    ...{ cwd: '/', env: {}, detached: true },
    stdio: [
      'pipe',
      'pipe',
      'pipe',
      'ipc',
      'pipe',
      'pipe',
      ...inputs.map(() => 'pipe' as const),
      ...binds.map(({ handle }) => handle.fd),
    ],
  });
  if (!child.pid) await new Promise((_, reject) => child.once('error', reject));
  const pipes = child.stdio as unknown as Duplex[];
  // A process that has ended breaks its pipes, and its end is reported otherwise.
  for (const emitter of [child, ...pipes]) emitter?.on('error', () => undefined);
  inputs.forEach((input, index) => pipes[ARGUMENTS_FD + index]!.end(input).resume());
  return { child, info: pipes[INFO_FD]!, lifeline: pipes[LIFELINE_FD]!.resume(), memoryFolders };
}

/** They are set inside, where the kernel counts only the sandbox's own processes. */
function resourceLimits(settings: Settings): string[] {
  return [
    `--nproc=${settings.TOOLGATE_HOSTED_MAX_PROCESSES}`,
    `--nofile=${settings.TOOLGATE_HOSTED_MAX_OPEN_FILES}`,
    `--fsize=${settings.TOOLGATE_HOSTED_HOME_BYTES}`,
    // Runtimes ask for far more than they use, so this only stops what is too fast for the watchdog.
    `--data=${2 * settings.TOOLGATE_HOSTED_MEMORY_BYTES + 4 * GIB}`,
    ...['--core=0', '--msgqueue=0', '--nice=0', '--rtprio=0'],
  ];
}

/** Where Toolgate's own folders would show because they lie in the system, such as below /usr/local. */
function foldersToCover(settings: Settings, { binds }: SystemView): string[] {
  const shown = hiddenFolders(settings)
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      binds.flatMap(({ source, target }) =>
        isWithin(folder, source) ? join(target, relative(source, reachablePartOf(folder, source))) : [],
      ),
    );
  return [...new Set(shown)].filter(
    (folder) => !shown.some((other) => other !== folder && isWithin(folder, other)),
  );
}

/** Under root, bubblewrap runs as a user who cannot enter a private folder, so that is covered whole. */
function reachablePartOf(folder: string, top: string): string {
  if (process.getuid!() !== 0) return folder;
  let part = folder;
  for (let above = folder; above !== top; above = dirname(above))
    if (!(statSync(above).mode & 0o001)) part = above;
  return part;
}
