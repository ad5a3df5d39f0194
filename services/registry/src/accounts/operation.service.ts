import { Injectable } from '@nestjs/common';
import type { OperationPage, OperationQuery, OperationView } from '#admin/account.schema';
import { ToolgateError } from '#contracts/errors';
import { exposedName } from '#contracts/names';
import type { Provider } from '#contracts/provider';
import { isPicked, MAX_LISTED_OPERATIONS, type OperationPick } from '#contracts/providers/operation';
import { faultOfPick } from '#contracts/providers/operation-pick';
import { toolShapeOf } from '#contracts/tool-shape';
import { Database } from '#infrastructure/postgres/database';
import type { ConnectionEntity } from '../tables/connection.entity.js';
import { findOutlines } from '../tables/operation.entity.js';
import { findProvider, ProviderEntity } from '../tables/provider.entity.js';

type Outline = Pick<OperationView, 'id' | 'endpoint' | 'summary' | 'tags' | 'scope'>;

interface Offer {
  provider: Provider;
  own: ProviderEntity | null;
  outlines: Outline[];
}

/** An account's operations, and which of them it lists as tools. */
@Injectable()
export class OperationService {
  constructor(private readonly database: Database) {}

  async list(account: ConnectionEntity, query: OperationQuery): Promise<OperationPage> {
    const { provider, own, outlines } = await this.offerOf(account.workspace, account.providerId!);
    const { listedOperations: pick, riskClasses, label } = account;
    const all = own && outlines.length <= MAX_LISTED_OPERATIONS ? outlines : [];
    // As in the executors, a tag that has grown does not push out what is picked by name.
    const wanted = pick ? [...picked({ ...pick, tags: [] }, outlines), ...picked(pick, outlines)] : all;
    const listed = new Set([...new Set(wanted)].slice(0, MAX_LISTED_OPERATIONS));

    const { cursor = 0, limit, search = '', tag } = query;
    const words = search.toLowerCase().split(/\s+/);
    const matches = outlines.filter((each) => {
      const text = [each.id, each.endpoint, each.summary, ...each.tags].join(' ').toLowerCase();
      return (
        words.every((word) => text.includes(word)) &&
        (!tag || each.tags.includes(tag)) &&
        (!query.listed || query.listed === String(listed.has(each)))
      );
    });
    const items = matches.slice(cursor, cursor + limit).map((each): OperationView => {
      const providerRisk = provider.scopes[each.scope]!.risk;
      return {
        ...each,
        tool: exposedName(label, toolShapeOf(account, each.id)?.name ?? each.id),
        risk: riskClasses[`operation:${each.id}`] ?? riskClasses[`scope:${each.scope}`] ?? providerRisk,
        providerRisk,
        listed: listed.has(each),
        held: Object.hasOwn(own?.heldOperations ?? {}, each.id),
      };
    });
    const byTag = Map.groupBy(
      outlines.flatMap(({ tags }) => [...new Set(tags)]),
      (name) => name,
    );
    return {
      items,
      nextCursor: cursor + limit < matches.length ? String(cursor + limit) : null,
      matchCount: matches.length,
      operationCount: outlines.length,
      listedCount: listed.size,
      tags: [...byTag].map(([name, some]) => ({ name, operationCount: some.length })),
    };
  }

  async vetPick(
    workspace: string,
    providerId: string,
    pick: OperationPick,
    kept?: OperationPick | null,
  ): Promise<void> {
    const fault = faultOfPick(pick, (await this.offerOf(workspace, providerId)).outlines, kept);
    if (fault) throw new ToolgateError('invalid_request', `listedOperations: ${fault}`);
  }

  private offerOf(workspace: string, slug: string): Promise<Offer> {
    return this.database.inWorkspace(workspace, async (manager) => {
      const provider = await findProvider(manager, workspace, slug);
      const byKey = await findOutlines(manager, workspace, slug);
      const outlines = Object.entries(provider.endpoints).flatMap(([endpoint, { name: id, scope }]) => {
        const outline = byKey.get(endpoint);
        return outline && id
          ? { id, endpoint, summary: outline.summary, tags: outline.tags ?? [], scope }
          : [];
      });
      return { provider, own: await manager.findOneBy(ProviderEntity, { workspace, slug }), outlines };
    });
  }
}

function picked(pick: OperationPick, outlines: Outline[]): Outline[] {
  return outlines.filter((each) => isPicked(pick, each.id, each));
}
