import type { ProviderImport } from '#admin/provider.schema';
import type { JsonObject } from '#contracts/json';
import type { Provider } from '#contracts/provider';
import { badDocument } from './faults.js';
import type { ApiOperation } from './operations.js';
import { serverOf, type ServerOptions } from './servers.js';
import { lineOf } from './text.js';

type Given = Pick<ProviderImport, 'hosts' | 'scheme'> & ServerOptions;

/** Where a provider's requests, and so its credentials, go. Only the admin can name a second host. */
export class Destination {
  readonly hosts: string[];
  readonly scheme: Provider['scheme'];
  /** With the base path. */
  readonly url: string;
  /** The hosts that the document means by its main server. */
  private readonly own: (string | undefined)[];

  constructor(
    document: JsonObject,
    operations: ApiOperation[],
    private readonly given: Given,
  ) {
    const stated = serverOf(document, { ...given, baseUrl: undefined, documentUrl: undefined });
    const isUnused = !stated.host && operations.length > 0 && operations.every(({ server }) => server?.host);
    const documents =
      (isUnused && operations[0]?.server) || serverOf(document, { ...given, baseUrl: undefined });
    const main = given.baseUrl ? serverOf(document, given) : documents;
    if (!given.hosts && !main.host)
      throw badDocument('it names no server with a host; give hosts or baseUrl');
    if (!given.hosts && main.host!.includes('{'))
      throw badDocument(
        `its server ${lineOf(main.host, 200)} has a variable without a value; give variables or baseUrl`,
      );
    this.hosts = given.hosts ?? [main.host!];
    // That a document was fetched in plain HTTP says nothing about another host.
    const { scheme } = main.host === this.hosts[0] || given.baseUrl || isUnused ? main : stated;
    this.scheme = given.scheme ?? (scheme === 'http' ? 'http' : 'https');
    this.url = `${this.scheme}://${this.hosts[0]}${main.path}`;
    this.own = [undefined, documents.host, main.host];
  }

  faultOf({ server }: ApiOperation): string | undefined {
    if (this.given.hosts || this.own.includes(server?.host)) return undefined;
    return `it is on another host; to include it, add ${server!.host} to hosts`;
  }

  /** Missing for the first. */
  hostOf({ server }: ApiOperation): string | undefined {
    return this.hosts.indexOf(server?.host ?? '') > 0 ? server!.host : undefined;
  }
}
