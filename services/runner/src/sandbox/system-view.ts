import {
  accessSync,
  constants,
  existsSync,
  globSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Bind } from './sandbox-plan.js';

export const SANDBOX_HOME = '/home/sandbox';
/** The runner's own programs are seen here, wherever they are installed. */
export const TOOLS = '/opt/toolgate';
export const SANDBOX_PATH = `${TOOLS}/bin:/usr/local/bin:/usr/bin:/bin`;
export const SANDBOX_ID = 1000;
export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'];

/** Of /etc, only what programs need and anybody may know. */
const SHARED_ETC = [
  '/etc/{alternatives,fonts,java*,ld.so.cache,ld-musl-*,localtime,mime.types,os-release,protocols,services}',
  '/etc/{ca-certificates/extracted,crypto-policies,pki/ca-trust/extracted,pki/tls/certs,pki/tls/cert.pem}',
  '/etc/ssl/{certs,cert.pem,openssl.cnf}',
];

export const ETC_FILES = {
  '/etc/passwd': `sandbox:x:${SANDBOX_ID}:${SANDBOX_ID}::${SANDBOX_HOME}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
  '/etc/group': `sandbox:x:${SANDBOX_ID}:\nnogroup:x:65534:\n`,
  '/etc/hosts': '127.0.0.1 localhost sandbox\n::1 localhost\n',
  '/etc/nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
};

/** What every sandbox sees of the machine, all of it read-only. */
export interface SystemView {
  binds: Bind[];
  /** What each symlink points to, by its path. */
  links: Record<string, string>;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

/** The real paths of the programs of that name, in the order of the search path. */
export function findPrograms(name: string, searchPath = process.env.PATH ?? ''): string[] {
  const candidates = name.includes('/')
    ? [name]
    : searchPath
        .split(delimiter)
        .filter(isAbsolute)
        .map((folder) => join(folder, name));
  return candidates.flatMap((path) => {
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile() ? [realpathSync(path)] : [];
    } catch {
      return [];
    }
  });
}

/** A program's prefix can be somebody's home, so only the parts of it that the program needs are shown. */
export function viewSystem(searchPath: string): SystemView {
  const view: SystemView = { binds: [], links: {} };
  const show = (source: string, target = source): void => {
    if (existsSync(source)) view.binds.push({ source: realpathSync(source), target, writable: false });
  };
  const showProgram = (name: string, path: string, parts: string[]): string => {
    if (SYSTEM_FOLDERS.some((folder) => isWithin(path, folder)))
      return (view.links[`${TOOLS}/bin/${name}`] = path);
    for (const part of parts) show(join(path, '../..', part), `${TOOLS}/${name}/${part}`);
    show(path, `${TOOLS}/${name}/bin/${name}`);
    return (view.links[`${TOOLS}/bin/${name}`] = `${TOOLS}/${name}/bin/${name}`);
  };

  for (const folder of SYSTEM_FOLDERS.filter((each) => existsSync(each))) {
    if (lstatSync(folder).isSymbolicLink()) view.links[folder] = readlinkSync(folder);
    else show(folder);
  }
  for (const path of globSync(SHARED_ETC)) show(path);

  const node = realpathSync(process.execPath);
  const libraries = join(node, '../../lib');
  const usesLibraries = readFileSync('/proc/self/maps', 'utf8').includes(` ${libraries}/lib`);
  showProgram('node', node, [...(usesLibraries ? ['lib'] : []), 'include/node']);

  const [npm] = findPrograms(join(libraries, 'node_modules/npm/bin/npm-cli.js'))
    .concat(findPrograms('npm', searchPath))
    .filter((path) => path.endsWith('/bin/npm-cli.js'));
  if (npm) {
    show(dirname(dirname(npm)), `${TOOLS}/npm`);
    for (const name of ['npm', 'npx']) view.links[`${TOOLS}/bin/${name}`] = `${TOOLS}/npm/bin/${name}-cli.js`;
  }

  // uvx looks for uv beside itself.
  for (const name of ['uv', 'uvx'])
    for (const path of findPrograms(name, searchPath).slice(0, 1)) show(path, `${TOOLS}/bin/${name}`);

  // A version manager's shim is a script, which has no library beside it.
  const python = findPrograms('python3', searchPath).find(
    (path) => globSync('lib/python3*/os.py', { cwd: join(path, '../..') }).length > 0,
  );
  if (python) view.links[`${TOOLS}/bin/python`] = showProgram('python3', python, ['lib']);
  return view;
}
