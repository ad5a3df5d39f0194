// Microsoft Graph's OData metadata (CSDL). Its navigation has no end, and it hardly says which methods a resource
// takes. So a recipe gives an outline, `{ 'me/mailFolders/messages': 'List Get' }`, and the metadata supplies the
// rest: that each step exists, where the keys go, and the actions and functions of each resource.
import { readFileSync } from 'node:fs';
import { boundRequest, componentsOf, plainRequest } from './graph-requests.mjs';

export const VERSION = '/v1.0';
export const ALL = 'List Create Get Update Delete';

/** Method, whether it addresses one member of a collection, and what follows the path. */
const VERBS = {
  List: ['GET', false],
  Create: ['POST', false],
  Get: ['GET', true],
  Update: ['PATCH', true],
  Set: ['PUT', true],
  Delete: ['DELETE', true],
  GetContent: ['GET', true, '/$value'],
  SetContent: ['PUT', true, '/$value'],
};

export function graphOperations([file], outline) {
  const model = modelOf(readFileSync(file, 'utf8'));
  const document = { components: componentsOf(model) };
  const described = (definition) => () => ({ document, definition });
  return Object.entries(outline).flatMap(([route, verbs]) => {
    const steps = route.split('/');
    const { type, many, path, member } = resolve(model, steps);
    const tags = steps.slice(-1);
    const plain = verbs.split(' ').map((verb) => {
      const [method, one, end = ''] = VERBS[verb];
      const name = [...steps.slice(0, -1), verb + steps.at(-1).replace(/^./, (first) => first.toUpperCase())];
      const describe = described(plainRequest({ verb, step: steps.at(-1), type }));
      return { method, path: (one ? member : path) + end, name: name.join('.'), tags, describe };
    });
    const lineage = lineageOf(model, type);
    const bound = model.bound
      .filter((operation) => lineage.includes(operation.type) && (many || !operation.many))
      .flatMap((operation) =>
        spellingsOf(operation).map((spelling) => ({
          method: operation.action ? 'POST' : 'GET',
          path: `${operation.many ? path : member}/${spelling}`,
          name: [...steps, operation.name].join('.'),
          tags,
          describe: described(boundRequest(model, operation, spelling)),
        })),
      );
    // Overloads share a name, so only the first is described.
    const isFirst = (one) => bound.find(({ name }) => name === one.name) === one;
    return [...plain, ...bound.map((one) => (isFirst(one) ? one : { ...one, describe: undefined }))];
  });
}

/** On a collection, a function also gets its bare name, which would otherwise pass for the key of a member. */
function spellingsOf({ name, action, parameters, many }) {
  if (action) return [name];
  return [
    ...(parameters.length > 0 ? [`${name}({parameters})`] : []),
    ...(many || parameters.length === 0 ? [name, `${name}()`] : []),
  ];
}

function resolve(model, steps) {
  let at = { type: 'root', member: VERSION };
  for (const step of steps) {
    const found = lineageOf(model, at.type)
      .map((type) => model.types.get(type)?.members.get(step))
      .find(Boolean);
    if (!found) throw new Error(`${at.type} has no ${step}`);
    const path = `${at.member}/${step}`;
    at = { ...found, path, member: found.many ? `${path}/{${found.type}-id}` : path };
  }
  return at;
}

function lineageOf(model, type) {
  const base = model.types.get(type)?.base;
  return base ? [type, ...lineageOf(model, base)] : [type];
}

function modelOf(xml) {
  const schema = elementsOf(xml, 'Schema').find(({ Namespace }) => Namespace === 'microsoft.graph').body;
  const membersOf = (body) =>
    new Map(
      elementsOf(body, 'Property|NavigationProperty|Singleton|EntitySet').map(
        ({ tag, Name, Type, EntityType }) => [
          Name,
          { ...typeOf(Type ?? `Collection(${EntityType})`), navigation: tag !== 'Property' },
        ],
      ),
    );
  const types = new Map(
    elementsOf(schema, 'EntityType|ComplexType').map(({ Name, BaseType, Abstract, body }) => [
      Name,
      { base: BaseType && typeOf(BaseType).type, abstract: Abstract === 'true', members: membersOf(body) },
    ]),
  );
  types.set('root', { members: membersOf(elementsOf(schema, 'EntityContainer')[0].body) });
  const bound = elementsOf(schema, 'Action|Function')
    .filter(({ IsBound }) => IsBound === 'true')
    .map(({ tag, Name, body }) => {
      const [binding, ...rest] = elementsOf(body, 'Parameter');
      const parameters = rest.map((each) => ({
        ...typeOf(each.Type),
        name: each.Name,
        nullable: each.Nullable !== 'false',
      }));
      return { ...typeOf(binding.Type), name: Name, action: tag === 'Action', parameters };
    });
  // Flags are sent as one text with commas.
  const enums = new Map(
    elementsOf(schema, 'EnumType')
      .filter(({ IsFlags }) => !IsFlags)
      .map(({ Name, body }) => [Name, elementsOf(body, 'Member').map((member) => member.Name)]),
  );
  for (const [name, type] of types) type.lineage = lineageOf({ types }, name);
  return { types, bound, enums };
}

function typeOf(text) {
  return { type: /(\w+)\)?$/.exec(text)[1], many: text.startsWith('Collection(') };
}

/** Enough for CSDL, where none of the elements that are read nests in itself. */
function elementsOf(xml, tags) {
  const element = new RegExp(`<(${tags})((?:\\s+[\\w:]+="[^"]*")*)\\s*(?:/>|>(.*?)</\\1>)`, 'gs');
  return [...xml.matchAll(element)].map(([, tag, attributes, body = '']) => ({
    ...Object.fromEntries([...attributes.matchAll(/(\w+)="([^"]*)"/g)].map((match) => match.slice(1))),
    tag,
    body,
  }));
}
