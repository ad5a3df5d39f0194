import { Any, type EntityManager, type EntityTarget, type FindOptionsWhere } from 'typeorm';
import { ToolgateError } from '#contracts/errors';
import type { OwnedEntity } from './owned.entity.js';

/** This leaves room for a number within the length of a name. */
const MAX_HOST_LENGTH = 90;

/** The API speaks of things by name, and the tables by id. This goes between the two for one kind of thing. */
export class Names<Entity extends OwnedEntity> {
  constructor(
    private readonly entity: EntityTarget<Entity>,
    private readonly field: keyof Entity & string,
    private readonly noun: string,
    private readonly only: FindOptionsWhere<Entity> = {},
  ) {}

  async find(manager: EntityManager, workspace: string, name: string): Promise<Entity> {
    const found = await manager.findOneBy(this.entity, { ...this.only, workspace, [this.field]: name });
    if (!found) throw new ToolgateError('not_found', `There is no ${this.noun} "${name}".`);
    return found;
  }

  async idsOf(manager: EntityManager, workspace: string, names: string[]): Promise<string[]> {
    const found = await manager.findBy(this.entity, { ...this.only, workspace, [this.field]: Any(names) });
    const known = new Set<unknown>(found.map((row) => row[this.field]));
    const unknown = names.find((name) => !known.has(name));
    if (unknown !== undefined)
      throw new ToolgateError('invalid_request', `There is no ${this.noun} "${unknown}".`);
    return found.map(({ id }) => id);
  }

  /** Reads the names for a whole page of rows in one query. */
  async lookUp(
    manager: EntityManager,
    ids: (string | null)[],
  ): Promise<{ one(id: string | null): string | null; all(ids: string[]): string[] }> {
    const rows = await manager.findBy(this.entity, {
      id: Any(ids.filter(Boolean)),
    } as FindOptionsWhere<Entity>);
    const names = new Map<string | null, string>(rows.map((row) => [row.id, row[this.field] as string]));
    return {
      one: (id) => names.get(id) ?? null,
      all: (some) => some.flatMap((id) => names.get(id) ?? []).sort(),
    };
  }

  /** A free name for something with a URL. The rest of the URL may be a credential, so only the host can be shown. */
  async afterHost(manager: EntityManager, workspace: string, url: URL): Promise<string> {
    const rows = await manager.findBy(this.entity, { ...this.only, workspace });
    const taken = new Set<unknown>(rows.map((row) => row[this.field]));
    const host = url.host.slice(0, MAX_HOST_LENGTH);
    let name = host;
    for (let number = 2; taken.has(name); number++) name = `${host} ${number}`;
    return name;
  }

  async refuseTaken(manager: EntityManager, workspace: string, name: string): Promise<void> {
    if (await manager.existsBy(this.entity, { ...this.only, workspace, [this.field]: name })) {
      throw new ToolgateError('conflict', `The ${this.noun} "${name}" already exists.`);
    }
  }
}
