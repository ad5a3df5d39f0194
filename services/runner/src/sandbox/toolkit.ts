import type { Settings } from '#infrastructure/settings';
import type { Toolkit } from './bubblewrap.js';
import { IS_KNOWN_ARCHITECTURE } from './seccomp.js';
import { findPrograms } from './system-view.js';

const INSTALL = 'Install bubblewrap 0.10 or later, or your distribution\'s updated package "bubblewrap"';

/** What bubblewrap says, and what to do about it. */
const REMEDIES: [RegExp, string][] = [
  [
    /prlimit: /,
    "Lower TOOLGATE_HOSTED_MAX_PROCESSES or TOOLGATE_HOSTED_MAX_OPEN_FILES, or raise the runner's own limits.",
  ],
  [/Unknown option|setuid/, `${INSTALL}, and not as a setuid program.`],
  [
    /^cannot /,
    'As root, the runner needs CAP_SYS_ADMIN and Linux 5.14 or later. Run it as an ordinary user instead.',
  ],
  [
    /mount proc/,
    'In a container, /proc must not be masked: use procMount: Unmasked, or systempaths=unconfined.',
  ],
  [
    /uid map|RTM_NEW|slave|Permission denied/,
    'AppArmor may be in the way. On Ubuntu, give bwrap a profile that allows "userns", or set kernel.apparmor_restrict_unprivileged_userns=0. In a container, use apparmor=unconfined.',
  ],
  [
    /namespace/,
    'Allow unprivileged user namespaces (user.max_user_namespaces above 0, kernel.unprivileged_userns_clone=1). In a container, the seccomp profile must allow them too.',
  ],
];

/** Throws an error that says what is missing. */
export function findToolkit({ TOOLGATE_HOSTED_BWRAP }: Settings): Toolkit {
  if (process.platform !== 'linux' || !IS_KNOWN_ARCHITECTURE)
    throw new Error(
      'The sandbox needs Linux on x86-64 or ARM64. Run Toolgate in a Linux virtual machine or container.',
    );
  const need = (name: string, remedy: string, searchPath?: string): string => {
    const [path] = findPrograms(name, searchPath);
    if (!path) throw new Error(`The runner cannot find ${name}. ${remedy}.`);
    return path;
  };
  const bwrap = need(TOOLGATE_HOSTED_BWRAP, `${INSTALL}, or name it in TOOLGATE_HOSTED_BWRAP`);
  const isRoot = process.getuid!() === 0;
  return {
    bwrap,
    prlimit: need('prlimit', 'Install util-linux', '/usr/bin:/bin'),
    perl: isRoot
      ? need('perl', 'Install Perl, or run Toolgate as an ordinary user', '/usr/bin:/bin')
      : undefined,
    searchPath: process.env.PATH ?? '',
  };
}

export function explainFault(said: string): string {
  const remedy = REMEDIES.find(([pattern]) => pattern.test(said))?.[1] ?? `${INSTALL}.`;
  return `bubblewrap does not work on the runner (${said}). ${remedy}`;
}
