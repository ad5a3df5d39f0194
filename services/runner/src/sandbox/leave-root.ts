import { basename, join, relative } from 'node:path';
import type { OpenBind } from './mounts.js';
import { numberOfCall } from './seccomp.js';

/** Debian reserves this id and gives it to nobody. The next one is that of the local stack's PostgreSQL. */
const UNPRIVILEGED_ID = 65533;
const ID_COUNT = 2 ** 32 - 1;

/**
 * Root without capabilities still owns /dev/null and much of /proc, and no limit on processes binds it. So bubblewrap is
 * started as another user. That user could not reach what lies below /root, so each source is first mounted again in
 * a private /tmp, and where the file system can do so, with its owner's files shown as that user's.
 * Node cannot make these system calls. Perl can, and is part of every Debian and Ubuntu.
 */
const SCRIPT = String.raw`
use POSIX ();
my ($unshare, $mount, $id, $count) = map { 0 + $_ } splice @ARGV, 0, 4;
my ($open_tree, $move_mount, $mount_setattr, $here) = (428, 429, 442, -100);
sub call { my ($number, @args) = @_; syscall $number, @args }
sub must { $_[0] >= 0 or die "cannot $_[1]: $!\n"; $_[0] }
sub map_ids {
  my ($tree, %maps) = @_;
  socketpair my $parent, my $child, 1, 1, 0;
  my $pid = fork // die "cannot fork: $!\n";
  if (!$pid) { close $parent; call $unshare, 0x10000000; syswrite $child, 'x'; sysread $child, my $end, 1; POSIX::_exit 0 }
  close $child;
  sysread $parent, my $ready, 1;
  for (keys %maps) { open my $file, '>', "/proc/$pid/$_"; syswrite $file, $maps{$_} }
  open my $users, '<', "/proc/$pid/ns/user";
  close $parent;
  waitpid $pid, 0;
  call($mount_setattr, $tree, '', 0x9000, pack('Q4', 0x100000, 0, 0, fileno $users), 32) == 0;
}
my $prefix = must call($open_tree, $here, shift, 0x88001), 'open the folder of bubblewrap';
my %trees;
for (1 .. $count) {
  my ($fd, $uids, $gids, $is_own) = splice @ARGV, 0, 4;
  $trees{$fd} = must call($open_tree, 0 + $fd, '', 0x89001), 'copy a mount';
  $uids and !map_ids($trees{$fd}, uid_map => $uids, gid_map => $gids) and $is_own and chown $id, $id, "/proc/self/fd/$fd";
}
must call($unshare, 0x20000), 'make a mount namespace';
must call($mount, 'none', '/', 0, 0x84000, 0), 'detach the mounts';
must call($mount, 'tmpfs', '/tmp', 'tmpfs', 0, 'mode=755'), 'mount /tmp';
for (keys %trees, 'prefix') {
  my $tree = $trees{$_} // $prefix;
  if (-d "/proc/self/fd/$tree") { mkdir "/tmp/$_" } else { open my $file, '>', "/tmp/$_" }
  must call($move_mount, $tree, '', $here, "/tmp/$_", 4), 'mount a folder';
  POSIX::dup2 $tree, $_ if $trees{$_};
}
$) = "$id $id";
POSIX::setgid $id;
POSIX::setuid $id;
$< == $id && $> == $id && "$(" eq "$id $id" or die "cannot become user $id: $!\n";
exec { $ARGV[0] } @ARGV or die "cannot run bubblewrap: $!\n";
`;

/** The command that takes the place of `bwrap` when the runner is root. The binds have the descriptors from `firstFd` on. */
export async function leavingRoot(
  perl: string,
  bwrap: string,
  binds: OpenBind[],
  firstFd: number,
): Promise<string[]> {
  const sources = binds.map(async ({ handle, kind, writable }, index) => {
    const { uid, gid } = await handle.stat();
    const maps = kind === 'system' || uid === UNPRIVILEGED_ID ? ['', ''] : [swapping(uid), swapping(gid)];
    return [firstFd + index, ...maps, Number(kind === 'own' && writable)];
  });
  // conda-forge's build finds its libraries by way of the folder above its own.
  const prefix = join(bwrap, basename(join(bwrap, '..')) === 'bin' ? '../..' : '..');
  return [
    ...[
      perl,
      '-e',
      SCRIPT,
      numberOfCall('unshare'),
      numberOfCall('mount'),
      UNPRIVILEGED_ID,
      binds.length,
      prefix,
    ],
    ...(await Promise.all(sources)).flat(),
    join('/tmp/prefix', relative(prefix, bwrap)),
  ].map(String);
}

/** A map of ids in which the owner and the sandbox's user change places. */
function swapping(owner: number): string {
  const [low, high] = [Math.min(owner, UNPRIVILEGED_ID), Math.max(owner, UNPRIVILEGED_ID)];
  const ranges = [
    [0, 0, low],
    [low, high, 1],
    [low + 1, low + 1, high - low - 1],
    [high, low, Number(high > low)],
    [high + 1, high + 1, ID_COUNT - high - 1],
  ];
  return ranges.flatMap((range) => (range[2]! > 0 ? `${range.join(' ')}\n` : [])).join('');
}
