import { hash } from 'node:crypto';
import { type Definition, type ListKind, lists } from '#contracts/catalogue';
import { detached } from '#contracts/catalogue-json';
import { memberOf, textOf, withMember, withoutMember } from '#contracts/large-json/split-json';
import { type MirroredParam, mirroredParams } from '#contracts/mcp/headers';
import type { McpTarget } from '#policy/target';
import { type AppMeta, appMetaOf, withPage } from './app-meta.js';

const targetKinds = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resource',
} as const;

/** What an item takes in memory beside its bytes and its name. */
const OVERHEAD_BYTES = 600;
const NO_PARAMS: MirroredParam[] = [];

/** How a definition is changed for one client's list. */
export interface Showing {
  isForLegacyClient?: boolean;
  /** Toolgate cannot promise that its results fit their schema. */
  hidesOutputSchema?: boolean;
  /** The address of its app's page, if that is not the one that it names. */
  page?: string;
  /** The client is told that it may call the tool as a task. */
  offersTask?: boolean;
}

/** One tool, prompt, resource or template. Its definition stays bytes, from which lists are written. */
export class Item {
  readonly target: McpTarget;
  readonly bytes: Buffer;
  /** Of its bytes. */
  readonly digest: string;
  readonly mirroredParams: MirroredParam[];
  /** Whether a 2025-11-25 server runs the tool as a task. */
  readonly taskSupport?: 'required' | 'optional';
  readonly app?: AppMeta;
  readonly hasOutputSchema: boolean;
  /** Before 2026 an output schema had to describe an object, and clients reject a whole list over one that does not. */
  private readonly hasModernOutput: boolean;
  private readonly nameStart: number;
  private readonly nameEnd: number;

  constructor(
    kind: ListKind,
    definition: Definition,
    /** Its name on /mcp, if it is a tool or a prompt. */
    readonly exposedName: string,
    /** Set while the upstream's definition differs from this, the accepted one. */
    readonly changeId?: string,
    /** Set if a shape has made this definition: the upstream's tool, and its new name if it has one. */
    readonly shaping?: { unshaped: Item; name?: string },
  ) {
    const bytes = (this.bytes = detached(definition.bytes));
    this.target = { kind: targetKinds[kind], name: definition.name };
    if (kind === 'resourceTemplates') this.target.isTemplate = true;
    this.digest = hash('sha256', bytes, 'base64');
    const name = memberOf(bytes, lists[kind].key)!;
    this.nameStart = name.byteOffset - bytes.byteOffset;
    this.nameEnd = this.nameStart + name.length;

    const output = kind === 'tools' ? memberOf(bytes, 'outputSchema') : undefined;
    this.hasOutputSchema = output !== undefined;
    this.hasModernOutput = output !== undefined && memberOf(output, 'type')?.toString() !== '"object"';
    const input = bytes.includes('"x-mcp-header"') ? memberOf(bytes, 'inputSchema') : undefined;
    this.mirroredParams = input ? mirroredParams(JSON.parse(input.toString())).params : NO_PARAMS;
    if (kind !== 'tools') return;
    const support = textOf(memberOf(memberOf(bytes, 'execution'), 'taskSupport'));
    if (support === 'required' || support === 'optional') this.taskSupport = support;
    this.app = appMetaOf(bytes);
  }

  /** About how much memory it takes. */
  get size(): number {
    const params = this.mirroredParams.reduce((sum, { path }) => sum + 200 + 8 * path.length, 0);
    return (
      this.bytes.length +
      2 * (this.target.name.length + (this.app?.page?.length ?? 0)) +
      params +
      OVERHEAD_BYTES
    );
  }

  /** Its JSON, under another name or URI if one is given. */
  pieces(
    name?: string,
    { isForLegacyClient, hidesOutputSchema, page, offersTask }: Showing = {},
  ): Buffer[] | [Buffer, string, Buffer] {
    const { bytes } = this;
    const dropsOutput = hidesOutputSchema || (isForLegacyClient && this.hasModernOutput);
    if (dropsOutput || page || offersTask) {
      let whole: Buffer = Buffer.concat(this.pieces(name).map((piece) => Buffer.from(piece)));
      if (dropsOutput) whole = withoutMember(whole, 'outputSchema');
      if (page) whole = withPage(whole, page);
      return [offersTask ? withMember(whole, 'execution', { taskSupport: 'optional' }) : whole];
    }
    if (name === undefined) return [bytes];
    return [bytes.subarray(0, this.nameStart), JSON.stringify(name), bytes.subarray(this.nameEnd)];
  }

  /** Its JSON under its name on /mcp, in one piece. */
  exposed(): Buffer {
    const { bytes } = this;
    const name = Buffer.from(JSON.stringify(this.exposedName));
    return Buffer.concat([bytes.subarray(0, this.nameStart), name, bytes.subarray(this.nameEnd)]);
  }
}
