import { Injectable } from '@nestjs/common';
import { type Catalogue, type CatalogueRef, type Definition, SHARED } from '#contracts/catalogue';
import { cataloguePieces, definitionPieces, readCatalogue, readDefinitions } from '#contracts/catalogue-json';
import { joinBytes } from '#contracts/large-json/join-json';
import { CatalogueRoom, tenantOf } from '#infrastructure/catalogue-room';
import { Settings } from '#infrastructure/settings';
import { SingleFlight } from '#infrastructure/timing';
import type { Accepted, Settled } from './acceptance.js';
import { columnsOf } from './catalogue-row.js';
import type { CatalogueEntity } from './catalogue.entity.js';
import { CatalogueRepository, type LockedRow } from './catalogue.repository.js';

export interface Settling {
  /** What else is written to the row. */
  columns: Partial<CatalogueEntity>;
  /** Whether `settle` is given the stored catalogue. */
  needsStored: boolean;
  /** Returns nothing to leave the row alone. */
  settle(row: CatalogueEntity, accepted: Accepted, stored?: Catalogue): Promise<Settled | undefined>;
}

type Body = Awaited<ReturnType<CatalogueRepository['findBody']>>;

/** Moves catalogues into and out of their rows, within the memory budget. Room is taken before any connection or lock. */
@Injectable()
export class CatalogueStore {
  private readonly reads = new SingleFlight<Body>();

  constructor(
    private readonly settings: Settings,
    private readonly room: CatalogueRoom,
    private readonly repository: CatalogueRepository,
  ) {}

  async sizeOf(ref: CatalogueRef): Promise<number> {
    return (await this.repository.sizesOf(ref, [ref.owner]))[0]?.body ?? 0;
  }

  /** Every executor asks at once when a catalogue has changed, and they share one read. */
  body(ref: CatalogueRef, digest: string, size: number): Promise<Body> {
    return this.reads.run(ref.connectionId + ref.owner + digest, () =>
      this.room.during('storedCatalogues', tenantOf(ref), size, () => this.repository.findBody(ref)),
    );
  }

  /** `use` must copy what it keeps. */
  async open(ref: CatalogueRef, use: (catalogue: Catalogue) => Promise<void>): Promise<void> {
    await this.room.during('storedCatalogues', tenantOf(ref), 2 * (await this.sizeOf(ref)), async () => {
      const found = await this.repository.findBody(ref);
      if (found) await use(await this.read(await joinBytes(found.body)));
    });
  }

  /** Writes what `settle` makes of what is stored. */
  async change(
    ref: CatalogueRef,
    { columns, needsStored, settle }: Settling,
  ): Promise<{ digest: string; hasChanged: boolean }> {
    const sizes = await this.repository.sizesOf(ref, [SHARED, ref.owner]);
    const size = sizes.reduce((sum, { body, accepted }) => sum + accepted + (needsStored ? body : 0), 0);
    const outcome = { digest: '', hasChanged: false };
    const write = async (own: LockedRow, shared: LockedRow): Promise<void> => {
      outcome.digest = own.row.digest ?? '';
      const common = await acceptedOf(shared);
      const hidden = shared.row.acceptedHidden;
      const accepted = { common, hidden, own: own === shared ? common : await acceptedOf(own) };
      const body = needsStored ? await own.read('body') : undefined;
      const settled = await settle(own.row, accepted, body && (await this.read(body)));
      if (!settled) return;

      const content = await columnsOf(settled.catalogue);
      const hasChanged = content.digest !== outcome.digest;
      Object.assign(outcome, { digest: content.digest, hasChanged });
      const changes = { ...columns, ...(hasChanged && { ...content, changedAt: new Date() }) };
      if (Object.keys(changes).length > 0) await own.update(changes);
      if (hasChanged) await own.write('body', cataloguePieces(settled.catalogue));
      if (own !== shared && !areSame(accepted.own, settled.own))
        await own.write('accepted', definitionPieces(settled.own));
      if (!areSame(common, settled.common)) await shared.write('accepted', definitionPieces(settled.common));
      if (settled.hidden !== hidden) await shared.update({ acceptedHidden: settled.hidden });
    };
    await this.room.during('storedCatalogues', tenantOf(ref), size, () =>
      this.repository.updateWithShared(ref, write),
    );
    return outcome;
  }

  private read(body: Buffer): Promise<Catalogue> {
    return readCatalogue(body, this.settings.TOOLGATE_MAX_DEFINITION_BYTES);
  }
}

async function acceptedOf(row: LockedRow): Promise<Definition[] | undefined> {
  const json = await row.read('accepted');
  return json && readDefinitions('tools', json);
}

function areSame(stored: Definition[] | undefined, settled: Definition[]): boolean {
  return (
    stored?.length === settled.length && stored.every(({ bytes }, at) => bytes.equals(settled[at]!.bytes))
  );
}
