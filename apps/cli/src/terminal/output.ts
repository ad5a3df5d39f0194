import type { Terminal } from './terminal.js';

/** What a terminal obeys rather than shows, and what reorders the text around it. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
/** Whatever draws nothing or passes for a space. */
const INVISIBLE = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]/gu;
/** Longer cells push their own row to the right, and no other. */
const MAX_COLUMN_WIDTH = 48;
/** For a table in which long cells are the norm, such as the conditions of rules. */
export const FULL_WIDTH = Infinity;

export type Columns<Row> = Record<string, (row: Row) => unknown>;

const escaped = (character: string): string =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export const printable = (text: string): string => text.replace(CONTROLS, escaped);

/** Keeps line breaks and tabs. */
export const printableText = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printable);

export const revealed = (text: string): string => text.replace(INVISIBLE, escaped);

/** JSON with invisible characters escaped, so that a parser gets the same value and a reader sees all of it. */
export const revealedJson = (value: unknown, indent?: number): string =>
  revealed(JSON.stringify(value, null, indent));

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A line that lists the names after its start, or no line if there are none. */
export const naming = (start: string, names: string[]): string[] =>
  names.length > 0 ? [`${start}: ${names.join(', ')}.`] : [];

/** Quotes a word if a shell needs that, so that a command which is printed can be pasted. */
export const shellWord = (word: string): string =>
  /^[\w@:./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Results go to stdout and remarks to stderr. Agents and upstreams wrote much of it, so all of it is escaped. */
export class Output {
  constructor(
    private readonly terminal: Terminal,
    private readonly isJson: boolean,
  ) {}

  /** The value for a script, or the lines for a person. */
  result(value: unknown, lines: string[], indent = 2): void {
    const shown = this.isJson ? [revealedJson(value, indent)] : lines.map(printable);
    this.terminal.stdout.write(shown.map((line) => `${line}\n`).join(''));
  }

  list<Row>(rows: Row[], columns: Columns<Row>, maxWidth?: number): void {
    this.result(rows, tableOf(rows, columns, maxWidth));
    if (rows.length === 0 && !this.isJson) this.remark('None.');
  }

  record(value: object): void {
    this.result(value, fieldsOf(value));
  }

  remark(...lines: string[]): void {
    this.terminal.stderr.write(lines.map((line) => `${printable(line)}\n`).join(''));
  }
}

export function tableOf<Row>(rows: Row[], columns: Columns<Row>, maxWidth?: number): string[] {
  if (rows.length === 0) return [];
  const cells = rows.map((row) => Object.values(columns).map((read) => cellOf(read(row))));
  return aligned([Object.keys(columns), ...cells], maxWidth);
}

/** Each name, with its end if it has one. */
export function withEnds(names: string[], ends: Record<string, string>): string[] {
  return names.map((name) => (Object.hasOwn(ends, name) ? `${name} (until ${ends[name]})` : name));
}

export function fieldsOf(value: object): string[] {
  const flatten = (object: object, prefix: string): string[][] =>
    Object.entries(object).flatMap(([name, field]: [string, unknown]) =>
      field && typeof field === 'object' && !Array.isArray(field)
        ? flatten(field, `${prefix}${name}.`)
        : [[printable(prefix + name), cellOf(field)]],
    );
  return aligned(flatten(value, ''));
}

export function cellOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellOf).join(', ') || '-';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return printable(typeof value === 'object' && value ? JSON.stringify(value) : String(value ?? '')) || '-';
}

function aligned(rows: string[][], maxWidth: number = MAX_COLUMN_WIDTH): string[] {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach(({ length }, at) => (widths[at] = Math.max(widths[at] ?? 0, Math.min(length, maxWidth))));
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]!))
      .join('  ')
      .trimEnd(),
  );
}

/** As much of a description as suits a table. */
export function gist(description: unknown): string {
  return typeof description === 'string' ? description.trim().replace(/(?<=^.{80}).+|\n.*/s, '…') : '';
}
