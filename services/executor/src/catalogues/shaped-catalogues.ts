import { digestJson } from '#contracts/json';
import { exposedName } from '#contracts/names';
import { nameTakerOf, shapedDefinition } from '#contracts/shapes/shaped-definition';
import type { Connection } from '#contracts/state';
import { toolShapeOf, toolShownAs } from '#contracts/tool-shape';
import type { CatalogueSource, WantedTool } from './catalogue-source.js';
import { IndexedCatalogue } from './indexed-catalogue.js';
import { Item } from './item.js';

/** Each lasts as long as the catalogue that it was made from. */
const shapedOnes = new WeakMap<IndexedCatalogue, { shapes: object; catalogue: IndexedCatalogue }>();

/** The same catalogues, with their tools as the connection's shapes show them. */
export function shapedCatalogues<C extends Connection>(source: CatalogueSource<C>): CatalogueSource<C> {
  const shaping = <Found extends IndexedCatalogue | undefined>(
    connection: C,
    found: Promise<Found>,
  ): Promise<Found> =>
    connection.toolShapes ? found.then((catalogue) => shaped(connection, catalogue)) : found;
  return {
    peek: (connection, asker) => shaped(connection, source.peek(connection, asker)),
    ifAvailable: (connection, asker) => shaping(connection, source.ifAvailable(connection, asker)),
    require: (connection, asker, wanted) =>
      shaping(connection, source.require(connection, asker, wanted && unshapedName(connection, wanted))),
    watched: source.watched && ((connection) => shaping(connection, source.watched!(connection))),
    searched: source.searched && ((connection) => shaping(connection, source.searched!(connection))),
  };
}

function unshapedName(connection: Connection, wanted: WantedTool): WantedTool {
  if (!connection.toolShapes) return wanted;
  const prefix = wanted.hasOwnNames ? '' : exposedName(connection.label, '');
  const tool = toolShownAs(connection, wanted.name.slice(prefix.length));
  return tool === undefined ? wanted : { name: tool, hasOwnNames: true };
}

function shapedItem(connection: Connection, item: Item): Item {
  const { name } = item.target;
  const shape = toolShapeOf(connection, name);
  if (!shape) return item;
  const definition = { name, bytes: shapedDefinition(item.bytes, shape, connection.kind) };
  const exposed = shape.name ? exposedName(connection.label, shape.name) : item.exposedName;
  return new Item('tools', definition, exposed, item.changeId, { unshaped: item, name: shape.name });
}

function shaped<Found extends IndexedCatalogue | undefined>(connection: Connection, unshaped: Found): Found {
  const { toolShapes: shapes } = connection;
  if (!shapes || !unshaped) return unshaped;
  const known = shapedOnes.get(unshaped);
  if (known?.shapes === shapes) return known.catalogue as Found;

  const takerOf = nameTakerOf(connection);
  const { label, about, items } = unshaped;
  const lists = Object.fromEntries(
    Object.entries(items).map(([kind, byName]) => [kind, [...byName.values()]]),
  );
  lists.tools = lists
    .tools!.filter(({ target }) => takerOf(target.name) === undefined)
    .map((item) => shapedItem(connection, item));
  const catalogue = new IndexedCatalogue(
    label,
    about,
    lists,
    digestJson([unshaped.digest, shapes]),
    unshaped,
  );
  shapedOnes.set(unshaped, { shapes, catalogue });
  return catalogue as Found;
}
