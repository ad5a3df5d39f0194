import { constants } from 'node:os';

type Instruction = [code: number, ifTrue: number, ifFalse: number, value: number];

const { EPERM, ENOSYS, EOPNOTSUPP, EAFNOSUPPORT } = constants.errno;
const ARCHITECTURES = ['x64', 'arm64'];
const AUDIT_ARCHITECTURES = [0xc000003e, 0xc00000b7];
/** The numbers of system calls, on each of those architectures that has them. */
const CALLS = {
  add_key: [248, 217],
  bpf: [321, 280],
  chmod: [90],
  creat: [85],
  fallocate: [285, 47],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  io_uring_setup: [425, 425],
  keyctl: [250, 219],
  memfd_create: [319, 279],
  memfd_secret: [447, 447],
  mknod: [133],
  mknodat: [259, 33],
  mount: [165, 40],
  msgget: [68, 186],
  open: [2],
  openat: [257, 56],
  openat2: [437, 437],
  perf_event_open: [298, 241],
  pidfd_getfd: [438, 438],
  process_vm_writev: [311, 271],
  ptrace: [101, 117],
  request_key: [249, 218],
  semget: [64, 190],
  shmget: [29, 194],
  socket: [41, 198],
  socketpair: [53, 199],
  syslog: [103, 116],
  unshare: [272, 97],
  userfaultfd: [323, 282],
};
type Call = keyof typeof CALLS;

const X32_CALLS = 0x40000000;
const SET_ID_BITS = 0o6000;
/** O_CREAT and O_TMPFILE. Without them, the mode of an `open` is whatever the register held. */
const CREATING = 0o100 | 0o20000000;
const [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK] = [1, 2, 10, 16];
const [SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 5, 0xf];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const loadArgument = (index: number): Instruction => load(16 + 8 * index);
const keepBits = (mask: number): Instruction => [0x54, 0, 0, mask];
const skipIfEqual = (value: number, count: number): Instruction => [0x15, count, 0, value];
const skipUnlessEqual = (value: number, count: number): Instruction => [0x15, 0, count, value];
const skipUnlessAny = (bits: number, count: number): Instruction => [0x45, 0, count, bits];
const fail = (errno: number): Instruction => [0x06, 0, 0, 0x50000 | errno];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];

const allowOnly = (values: number[], errno: number): Instruction[] => [
  ...values.map((value, index) => skipIfEqual(value, values.length - index)),
  fail(errno),
  ALLOW,
];
const noSetId = (mode: number): Instruction[] => [
  loadArgument(mode),
  skipUnlessAny(SET_ID_BITS, 1),
  fail(EPERM),
  ALLOW,
];
const noNewSetId = (flags: number): Instruction[] => [
  loadArgument(flags),
  skipUnlessAny(CREATING, 3),
  ...noSetId(flags + 1),
];

export const IS_KNOWN_ARCHITECTURE = ARCHITECTURES.includes(process.arch);

export function numberOfCall(call: Call): number | undefined {
  return CALLS[call][ARCHITECTURES.indexOf(process.arch)];
}

/** A classic BPF program, as bubblewrap takes it. A socket in a mount would lead out, even if the mount is read-only. */
export function seccompFilter({ hasMounts }: { hasMounts: boolean }): Buffer {
  const rules: [Call[], Instruction[]][] = [
    // These reach parts of the kernel that no namespace divides, or the sandbox's first process.
    [['add_key', 'keyctl', 'request_key', 'bpf', 'perf_event_open', 'syslog', 'userfaultfd'], [fail(EPERM)]],
    [['ptrace', 'process_vm_writev', 'pidfd_getfd'], [fail(EPERM)]],
    // A filter cannot see what these are asked to do.
    [['io_uring_setup', 'openat2'], [fail(ENOSYS)]],
    // These hold memory that belongs to no process, or fill a disk faster than it is measured.
    [['memfd_create', 'memfd_secret', 'msgget', 'semget', 'shmget'], [fail(ENOSYS)]],
    [['fallocate'], [fail(EOPNOTSUPP)]],
    // Outside the sandbox, a setuid file would give its owner's rights to whoever runs it.
    [['chmod', 'fchmod', 'creat', 'mknod'], noSetId(1)],
    [['fchmodat', 'fchmodat2', 'mknodat'], noSetId(2)],
    [['open'], noNewSetId(1)],
    [['openat'], noNewSetId(2)],
    [
      ['socket'],
      [
        loadArgument(0),
        ...allowOnly([AF_INET, AF_INET6, AF_NETLINK, ...(hasMounts ? [] : [AF_UNIX])], EAFNOSUPPORT),
      ],
    ],
    // One of a pair of datagram sockets can still send to any path.
    [
      hasMounts ? ['socketpair'] : [],
      [loadArgument(1), keepBits(SOCK_TYPE_MASK), ...allowOnly([SOCK_STREAM, SOCK_SEQPACKET], EPERM)],
    ],
  ];
  const program: Instruction[] = [
    // The calls of 32-bit programs have other numbers.
    ...[load(4), skipIfEqual(AUDIT_ARCHITECTURES[ARCHITECTURES.indexOf(process.arch)]!, 1), fail(ENOSYS)],
    ...[load(0), skipUnlessAny(X32_CALLS, 1), fail(ENOSYS)],
    ...rules.flatMap(([calls, body]) =>
      calls
        .flatMap((call) => numberOfCall(call) ?? [])
        .flatMap((number) => [skipUnlessEqual(number, body.length), ...body]),
    ),
    ALLOW,
  ];
  return Buffer.from(
    new Uint32Array(
      program.flatMap(([code, ifTrue, ifFalse, value]) => [code | (ifTrue << 16) | (ifFalse << 24), value]),
    ).buffer,
  );
}
