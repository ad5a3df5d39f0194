import { isObject, type JsonObject, objectOf } from '#contracts/json';

/** The worst text of this length takes the parser some 40 ms. */
const MAX_LENGTH = 32_768;
/** A deeper tree could overflow the parser's stack, after which it needs a new instance, and memory for that. */
const MAX_NESTING = new Map([
  [/\(/g, 1000],
  [/[-+*/<>=~!@#%^&|`?:[]|\b(?:not|isnull|notnull)\b/gi, 4000],
]);
/** What other databases, or PostgreSQL with other settings, take for the start or end of a string or a comment. */
const DISPUTED = /[\\#`[$]|\/\*|--/;

export interface SqlOutline {
  /** Of each statement, and of each within it that is more than a query. */
  kinds: string[];
  tables: string[];
  functions: string[];
}

let parse: ((sql: string) => { stmts?: { stmt?: unknown }[] }) | undefined;
/** A call is judged several times, and by several functions. */
let latest: { sql: string; outline?: SqlOutline } | undefined;

/** PostgreSQL's own parser, as WebAssembly. Only a program that judges arguments needs it. */
export async function loadSqlParser(): Promise<void> {
  const { loadModule, parseSync } = await import('libpg-query');
  await loadModule();
  parse = parseSync;
}

/** Undefined if the text cannot be parsed, or another database could find other statements in it. */
export function sqlOutline(sql: string): SqlOutline | undefined {
  if (!parse || sql.length > MAX_LENGTH) return undefined;
  if (latest?.sql !== sql) latest = { sql, outline: outlineOf(sql) };
  return latest.outline;
}

function outlineOf(sql: string): SqlOutline | undefined {
  // The parser stops at a NUL, and MySQL runs what is in a comment that starts with "!".
  if (/\0|\/\*M?!/.test(sql) || (/;\s*[^\s;]/.test(sql) && DISPUTED.test(sql))) return undefined;
  if (MAX_NESTING.entries().some(([step, most]) => (sql.match(step)?.length ?? 0) > most)) return undefined;
  try {
    const outline: SqlOutline = { kinds: [], tables: [], functions: [] };
    for (const { stmt } of parse!(sql).stmts ?? []) visit(stmt, outline, [], true);
    return outline.kinds.length > 0 ? outline : undefined;
  } catch {
    return undefined;
  }
}

/** `queries` are the names of the WITH queries that are in scope, which are no tables. */
function visit(node: unknown, outline: SqlOutline, queries: string[], isStatement = false): void {
  if (Array.isArray(node)) return node.forEach((each) => visit(each, outline, queries));
  if (!isObject(node)) return;
  const { withClause, ...fields } = node;
  const inScope = withClause ? visitWith(objectOf(withClause), outline, queries) : queries;
  if (typeof node.relname === 'string')
    outline.tables.push([node.catalogname, node.schemaname, node.relname].filter(Boolean).join('.'));

  for (const [name, value] of Object.entries(fields)) {
    const child = objectOf(value);
    if (name.endsWith('Stmt') && (isStatement || name !== 'SelectStmt')) outline.kinds.push(kindOf(name));
    if (name === 'intoClause') outline.kinds.push('SELECT INTO');
    if (name === 'lockingClause') outline.kinds.push('SELECT FOR UPDATE');
    if (name === 'FuncCall') outline.functions.push(nameOf(child.funcname));
    if (name === 'DropStmt' && /TABLE|VIEW/.test(String(child.removeType)))
      outline.tables.push(...(child.objects as JsonObject[]).map(({ List }) => nameOf(objectOf(List).items)));
    const isQuery = name === 'RangeVar' && !child.schemaname && inScope.includes(child.relname as string);
    if (!isQuery) visit(value, outline, inScope);
  }
}

/** Each query sees those before it, or with RECURSIVE all. Returns the names that are in scope afterwards. */
function visitWith({ ctes, recursive }: JsonObject, outline: SqlOutline, outer: string[]): string[] {
  const queries = (ctes as JsonObject[]).map(({ CommonTableExpr }) => objectOf(CommonTableExpr));
  const names = [...outer, ...queries.map(({ ctename }) => ctename as string)];
  queries.forEach((query, at) =>
    visit(query, outline, recursive ? names : names.slice(0, outer.length + at)),
  );
  return names;
}

/** "CreateTableAsStmt" is "CREATE TABLE AS". */
function kindOf(nodeName: string): string {
  return nodeName
    .replace(/Stmt$/, '')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toUpperCase();
}

function nameOf(parts: unknown): string {
  return (parts as JsonObject[]).map((part) => objectOf(part.String).sval).join('.');
}
