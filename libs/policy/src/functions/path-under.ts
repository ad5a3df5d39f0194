import { decodeOnce } from '../request-path.js';

/** The ways in which a server may read a path, besides as it is written. */
const READINGS: ((path: string) => string)[] = [
  (path) => path.replaceAll('\\', '/'),
  (path) => decodeOnce(path).replaceAll('\\', '/'),
  (path) => decodeOnce(decodeOnce(path)).replaceAll('\\', '/'),
  (path) => path.trim().normalize('NFKC').toLowerCase().replaceAll('\\', '/'),
];

/** Whether an absolute path is the folder or lies in it. Undefined if that depends on how it is read. */
export function pathUnder(path: string, folder: string): boolean | undefined {
  if (!folder.startsWith('/')) throw new Error('the folder must start with "/"');
  if (!path.startsWith('/') || /\p{Cc}/u.test(path)) return undefined;
  const plain = liesIn(path, folder);
  return READINGS.every((read) => liesIn(read(path), read(folder)) === plain) ? plain : undefined;
}

function liesIn(path: string, folder: string): boolean | undefined {
  const wanted = segmentsOf(folder);
  const at: string[] = [];
  const agrees = (length: number): boolean =>
    wanted.slice(0, length).every((name, depth) => at[depth] === name);
  let hasStrayed = false;
  for (const segment of segmentsOf(path)) {
    if (segment === '..') at.pop();
    else at.push(segment);
    hasStrayed ||= !agrees(at.length);
  }
  if (!agrees(wanted.length)) return false;
  // What it passed through on its way may be a link, from which ".." leads somewhere else.
  return hasStrayed ? undefined : true;
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '' && segment !== '.');
}
