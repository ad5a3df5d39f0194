import type { Connection } from '#contracts/state';
import type { Caller } from '../callers/caller.js';
import type { IndexedCatalogue } from './indexed-catalogue.js';

export type Asker = Pick<Caller, 'member' | 'userToken'>;

export interface Listed {
  connection: Connection;
  catalogue: IndexedCatalogue;
}

/** What a call names, as its caller has spelt it. */
export interface WantedTool {
  name: string;
  hasOwnNames: boolean;
}

/** Where the catalogues of one kind of connection come from. */
export interface CatalogueSource<C extends Connection = Connection> {
  /** What is in memory now. */
  peek(connection: C, asker: Asker): IndexedCatalogue | undefined;
  /** For lists, which one broken server must not hold up. */
  ifAvailable(connection: C, asker: Asker): Promise<IndexedCatalogue | undefined>;
  /** For calls. It waits for a discovery if need be, and throws why that failed. */
  require(connection: C, asker: Asker, wanted?: WantedTool): Promise<IndexedCatalogue>;
  /** In place of `peek` for clients that are told of changes, if a catalogue is only made when it is asked for. */
  watched?(connection: C): Promise<IndexedCatalogue>;
  /** For search, if there are tools that are not listed. */
  searched?(connection: C): Promise<IndexedCatalogue>;
}

/** For connections whose tools Toolgate itself defines. */
export function fixedCatalogues<C extends Connection>(
  catalogueOf: (connection: C) => IndexedCatalogue,
): CatalogueSource<C> {
  const given = async (connection: C): Promise<IndexedCatalogue> => catalogueOf(connection);
  return { peek: catalogueOf, ifAvailable: given, require: given };
}
