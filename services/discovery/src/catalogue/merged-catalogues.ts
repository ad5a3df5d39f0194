import { Injectable } from '@nestjs/common';
import {
  type Catalogue,
  type CatalogueAnswer,
  type CatalogueRef,
  type Definition,
  type DefinitionChange,
  SHARED,
  type TooLarge,
  type Withheld,
} from '#contracts/catalogue';
import { cataloguePieces, changePieces, detached } from '#contracts/catalogue-json';
import { digestJson } from '#contracts/json';
import { inChunks } from '#contracts/large-json/join-json';
import { Pace } from '#contracts/large-json/pace';
import { RISK_HINTS, suggestedRisk } from '#contracts/risk-hints';
import type { Outgoing } from '#contracts/rpc/operations';
import { type Connection, endpointVersion, type Risk } from '#contracts/state';
import { Settings } from '#infrastructure/settings';
import { SingleFlight } from '#infrastructure/timing';
import { CatalogueStore } from './catalogue-store.js';
import type { CatalogueEntity } from './catalogue.entity.js';
import { CatalogueRepository } from './catalogue.repository.js';

/** Some 100,000 names of an ordinary length. */
const MAX_NAME_BYTES = 8 * 1024 * 1024;
const BYTES_AROUND_NAME = 60;
const MILDEST_FIRST: Risk[] = ['read', 'write', 'destructive'];

/** Answers about all the catalogues of a server together. They are opened one at a time, and equal ones once. */
@Injectable()
export class MergedCatalogues {
  private readonly merges = new SingleFlight<Buffer[]>();

  constructor(
    private readonly settings: Settings,
    private readonly repository: CatalogueRepository,
    private readonly store: CatalogueStore,
  ) {}

  /**
   * The tools and prompts that a server with a credential for each person has shown to anybody. Each has only its name, and
   * a tool the strictest hint that anybody was given. One that waits to be accepted is among the withheld.
   */
  async names(connection: Connection, knownDigest?: string): Promise<Outgoing<CatalogueAnswer>> {
    const version = endpointVersion(connection);
    const rows = (await this.repository.findAll(connection.workspace, [connection.id])).filter(
      (row) => row.owner !== SHARED && row.digest && row.endpointVersion === version,
    );
    if (rows.length === 0) return { type: 'missing', failure: null };
    const digest = digestJson([...new Set(rows.map((row) => row.digest))].sort());
    if (digest === knownDigest) return { type: 'unchanged' };
    const body = await this.merges.run(connection.id + digest, () => this.mergeNames(distinct(rows)));
    return { type: 'found', digest, endpointVersion: version, body };
  }

  /** The changes that wait in these catalogues. Those of further ones follow when the first have been accepted. */
  async changes(rows: CatalogueEntity[], maxBytes = Infinity): Promise<{ body: Buffer[] } | TooLarge> {
    const refs = distinct(rows);
    if (refs.length === 0) return { body: [Buffer.from('[]')] };
    const enough = this.settings.TOOLGATE_MAX_RESULT_BYTES;
    const sizes = await this.repository.sizesOf(
      refs[0]!,
      refs.map(({ owner }) => owner),
    );
    const most = Math.min(
      sizes.reduce((sum, { body }) => sum + body, 0),
      3 * enough,
    );
    if (most > maxBytes) return { type: 'too-large', size: most };

    const changes = new Map<string, DefinitionChange>();
    let size = 0;
    const copy = ({ name, bytes }: Definition): Definition => {
      size += bytes.length;
      return { name, bytes: detached(bytes) };
    };
    const add = (change: DefinitionChange): unknown =>
      changes.has(change.id) ||
      changes.set(change.id, {
        ...change,
        accepted: change.accepted && copy(change.accepted),
        proposed: copy(change.proposed),
      });
    for (const ref of refs)
      if (size < enough) await this.store.open(ref, (each) => new Pace().each(each.changes, add));
    return { body: await new Pace().map(inChunks(changePieces([...changes.values()])), (chunk) => chunk) };
  }

  private async mergeNames(refs: CatalogueRef[]): Promise<Buffer[]> {
    const tools = new Map<string, Risk>();
    const prompts = new Set<string>();
    const withheld = new Map<string, Withheld>();
    let dialect: Catalogue['dialect'] | undefined;
    let size = 0;
    const fits = (name: string): boolean => (size += name.length + BYTES_AROUND_NAME) <= MAX_NAME_BYTES;
    const addTool = (tool: Definition): void => {
      const [known, risk] = [tools.get(tool.name), suggestedRisk(tool)];
      if (known ? MILDEST_FIRST.indexOf(risk) > MILDEST_FIRST.indexOf(known) : fits(tool.name))
        tools.set(tool.name, risk);
    };
    const withhold = (kind: Withheld['kind'], name: string | null): void => {
      if ((kind !== 'tools' && kind !== 'prompts') || name === null || withheld.has(kind + name)) return;
      if (fits(name)) withheld.set(kind + name, { kind, name, reason: '' });
    };
    const addAll = async (catalogue: Catalogue): Promise<void> => {
      const pace = new Pace();
      ({ dialect } = catalogue);
      await pace.each(catalogue.tools, addTool);
      await pace.each(
        catalogue.prompts,
        ({ name }) => prompts.has(name) || (fits(name) && prompts.add(name)),
      );
      await pace.each(catalogue.changes, ({ name }) => withhold('tools', name));
      await pace.each(catalogue.withheld, ({ kind, name }) => withhold(kind, name));
    };
    for (const ref of refs) if (size < MAX_NAME_BYTES) await this.store.open(ref, addAll);

    const pace = new Pace();
    const named = (name: string, annotations?: object): Definition => ({
      name,
      bytes: Buffer.from(JSON.stringify({ name, annotations })),
    });
    const union: Catalogue = {
      ...{ dialect: dialect!, serverInfo: {}, capabilities: {} },
      tools: await pace.map(tools, ([name, risk]) => named(name, RISK_HINTS[risk])),
      prompts: await pace.map(prompts, (name) => named(name)),
      ...{ resources: [], resourceTemplates: [], withheld: [...withheld.values()], changes: [] },
    };
    return pace.map(inChunks(cataloguePieces(union)), (chunk) => chunk);
  }
}

function distinct(rows: CatalogueEntity[]): CatalogueRef[] {
  return [...new Map(rows.map((row) => [row.digest, row])).values()];
}
