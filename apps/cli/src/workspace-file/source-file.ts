import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import { sameName } from '#policy/spelling';
import { CliError } from '../terminal/cli-error.js';
import { counted } from '../terminal/output.js';
import { fileSchema, type WorkspaceFile } from './file.schema.js';
import { plainValueOf } from './plain-value.js';

export type Path = PropertyKey[];

export interface Fault {
  path: Path;
  message: string;
}

const MAX_SHOWN_FAULTS = 30;
const QUOTE_ADVICE = 'Put quotes around a value that begins with * or !, or has ": " in it.';

/** A workspace's YAML file, which knows the line of each of its values. */
export class SourceFile {
  readonly content: WorkspaceFile;
  readonly blankSections: string[];
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    readonly name: string,
    text: string,
  ) {
    const isSameKey = (one: unknown, other: unknown): boolean =>
      isScalar(one) && isScalar(other) && one.source?.trim() === other.source?.trim();
    // Text copied from a page has no-break spaces. One that is meant is written as an escape, as export does.
    const plainText = text.replaceAll('\u00a0', ' ');
    // Pretty errors quote the line, which may hold a secret.
    this.document = parseDocument(plainText, {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      uniqueKeys: isSameKey,
    });
    const fence = text.search(/^```/m);
    this.refuseAt(fence < 0 ? this.syntaxFaults(plainText) : [[fence, 'remove the Markdown fence']]);
    if (!isMap(this.document.contents))
      throw new CliError(
        'invalid',
        `${name}:1: this has none of workspace, servers, accounts, groups, agents, rules, quotas and inspections.`,
      );
    const value = this.plainValue() as Record<string, unknown>;
    this.blankSections = Object.keys(value).filter(
      (key) => value[key] === null && !['workspace', 'tests'].includes(key.trim().toLowerCase()),
    );
    const parsed = fileSchema.safeParse(value);
    this.refuse(parsed.error?.issues ?? []);
    this.content = parsed.data!;
  }

  /** Gives a place such as "toolgate.yaml:12". For a missing value, it is the line of the entry that should hold it. */
  placeOf(path: Path): string {
    return this.placeAt(this.offsetOf(path));
  }

  /** Throws, unless there is no fault. */
  refuse(faults: Fault[]): void {
    this.refuseAt(
      faults.map(({ path, message }) => [
        this.offsetOf(path),
        `${path.filter((part) => typeof part === 'string').join('.')}: ${message}`,
      ]),
    );
  }

  private refuseAt(faults: [offset: number, message: string][]): void {
    if (faults.length === 0) return;
    const lines = faults
      .sort(([one], [other]) => one - other)
      .map(([offset, message]) => `${this.placeAt(offset)}: ${message}`);
    throw new CliError(
      'invalid',
      `${this.name} has ${counted(lines.length, 'fault')}. Nothing was changed.`,
      lines.slice(0, MAX_SHOWN_FAULTS),
    );
  }

  private syntaxFaults(text: string): [number, string][] {
    const [error] = this.document.errors;
    if (error?.code === 'DUPLICATE_KEY') return [[error.pos[0], 'this name is given twice']];
    if (error?.code === 'MULTIPLE_DOCS')
      return [[error.pos[0], 'a second YAML document begins here; give one']];
    if (error && /^\*([\s,\]}]|$)/.test(text.slice(error.pos[0])))
      return [
        [error.pos[0], `write "*" with its quotes, since YAML takes a bare * for an alias. ${QUOTE_ADVICE}`],
      ];
    if (error)
      return [
        [
          error.pos[0],
          `${error.message.replace(/\.$/, '')}.${error.code === 'TAB_AS_INDENT' ? '' : ` ${QUOTE_ADVICE}`}`,
        ],
      ];
    const faults: [number, string][] = [];
    visit(this.document, {
      Node: (_, node) => {
        // Unquoted, "when: !has(args.cc)" has a tag and has lost its negation.
        if (isAlias(node) ? !node.resolve(this.document) : node.tag)
          faults.push([node.range![0], QUOTE_ADVICE]);
      },
    });
    return faults;
  }

  private plainValue(): unknown {
    try {
      return plainValueOf(this.document);
    } catch (error) {
      throw new CliError('invalid', `${this.name}: ${(error as Error).message}.`);
    }
  }

  private offsetOf(path: Path): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const part of path) {
      const pairs = isMap(node)
        ? node.items.map(({ key, value }) => ({ name: String(key), key, value }))
        : [];
      const pair =
        pairs.find(({ name }) => name === part) ?? pairs.find(({ name }) => sameName(name, String(part)));
      node = isSeq(node) ? node.items[part as number] : pair?.value;
      offset = ((pair?.key ?? node) as Node | undefined)?.range?.[0] ?? offset;
    }
    return offset;
  }

  private placeAt(offset: number): string {
    return `${this.name}:${this.lines.linePos(offset).line}`;
  }
}
