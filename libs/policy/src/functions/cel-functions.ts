import {
  celFunc,
  type CelFunc,
  CelScalar,
  type CelValue,
  isCelList,
  isCelMap,
  listType,
} from '@bufbuild/cel';
import { mailDomains } from './mail-domains.js';
import { pathUnder } from './path-under.js';
import { sqlOutline, type SqlOutline } from './sql.js';
import { urlHost } from './url-host.js';

const { BOOL, DYN, STRING } = CelScalar;
const STRINGS = listType(STRING);
const MAX_MAIL_FIELDS = 6;

/** A longer answer is unknown, so that the cost of a loop over one is known beforehand. */
export const MAX_NAMES = 64;
export const MAX_NAME_LENGTH = 256;

/** It passes over the operands that are absent, since most mails have no "cc". */
export const MAIL_DOMAINS = 'mailDomains';

/** A function that throws makes its condition unknown. */
function certain<Result>(result: Result | undefined): Result {
  if (result === undefined) throw new Error('it cannot be read beyond doubt');
  return result;
}

function bounded(names: string[]): string[] {
  const fits = names.length <= MAX_NAMES && names.every(({ length }) => length <= MAX_NAME_LENGTH);
  return certain(fits ? names : undefined);
}

function ofSql(name: string, pick: (outline: SqlOutline) => string[]): CelFunc {
  return celFunc(name, [STRING], STRINGS, (sql) => bounded(pick(certain(sqlOutline(sql)))));
}

function jsonOf(value: CelValue): unknown {
  if (isCelList(value)) return [...value].map(jsonOf);
  return isCelMap(value) ? Object.fromEntries([...value].map(([key, item]) => [key, jsonOf(item)])) : value;
}

/** What is hard to get right with patterns. */
export const functions: CelFunc[] = [
  celFunc('urlHost', [STRING], STRING, (url) => certain(urlHost(url))),
  celFunc('pathUnder', [STRING, STRING], BOOL, (path, folder) => certain(pathUnder(path, folder))),
  ofSql('sqlKinds', ({ kinds }) => kinds),
  ofSql('sqlTables', ({ tables }) => [...new Set(tables)]),
  ofSql('sqlFunctions', ({ functions: called }) => [...new Set(called)]),
  ...Array.from({ length: MAX_MAIL_FIELDS }, (_none, at) =>
    celFunc(MAIL_DOMAINS, Array<typeof DYN>(at + 1).fill(DYN), STRINGS, (...fields) =>
      bounded(certain(mailDomains(fields.map(jsonOf)))),
    ),
  ),
];

export const LIST_FUNCTIONS = functions.filter(({ result }) => result === STRINGS).map(({ name }) => name);
