// What the requests of Microsoft Graph take, as OpenAPI. The metadata has the types; the query options are OData's.
import { bodyOf, BYTES, JSON_TYPE, objectSchema, parametersOf, reference, STRING } from './parts.mjs';

const INTEGER = { type: 'integer' };
const DATE_TIME = { ...STRING, format: 'date-time' };
const PRIMITIVES = {
  Boolean: { type: 'boolean' },
  Int16: INTEGER,
  Int32: INTEGER,
  Int64: INTEGER,
  Double: { type: 'number' },
  Date: { ...STRING, format: 'date' },
  DateTimeOffset: DATE_TIME,
  Binary: { ...STRING, contentEncoding: 'base64' },
};
const OF_ONE = { $select: STRING, $expand: STRING };
const OF_MANY = {
  ...OF_ONE,
  $filter: STRING,
  $search: STRING,
  $orderby: STRING,
  $top: INTEGER,
  $skip: INTEGER,
  $skiptoken: STRING,
  $count: { type: 'boolean' },
};
/** The metadata does not mark these as the server's own. */
const SET_BY_SERVER = /^(createdDateTime|lastModifiedDateTime|changeKey)$/;
const PREFER = { name: 'Prefer', in: 'header', schema: STRING };

export function plainRequest({ verb, step, type }) {
  if (verb === 'List') return reading(OF_MANY, /^(calendarView|instances)$/.test(step));
  if (verb === 'Get') return reading(OF_ONE);
  if (verb === 'Delete' || verb === 'GetContent') return {};
  const content =
    verb === 'SetContent' || type === 'Stream'
      ? { [step === 'photo' ? 'image/jpeg' : 'application/octet-stream']: { schema: BYTES } }
      : { [JSON_TYPE]: { schema: reference(type) } };
  return { requestBody: { required: true, content } };
}

export function boundRequest(model, { name, action, parameters, type }, spelling) {
  // Graph takes a name in either case, and its manual has them all in this one.
  const nameOf = (parameter) => parameter.name.replace(/^./, (first) => first.toLowerCase());
  if (action) {
    const properties = Object.fromEntries(parameters.map((each) => [nameOf(each), schemaOf(model, each)]));
    // A number or a flag that cannot be null has a default.
    const needed = parameters.filter((each) => !each.nullable && !PRIMITIVES[each.type]);
    return { requestBody: bodyOf(JSON_TYPE, objectSchema(properties, needed.map(nameOf))) };
  }
  if (name === 'delta') {
    const { parameters: options } = reading({ ...OF_MANY, $deltatoken: STRING });
    // Only the first request of a round has the window.
    return { parameters: [...(type === 'event' ? windowOf([]) : []), ...options] };
  }
  if (!spelling.includes('{')) return {};
  const pattern = `^${parameters.map((each) => `${nameOf(each)}=${each.type === 'String' ? "'.*'" : '.+'}`)}$`;
  return { parameters: [{ name: 'parameters', in: 'path', schema: { ...STRING, pattern } }] };
}

const windowOf = (required) =>
  parametersOf('query', { properties: { startDateTime: STRING, endDateTime: STRING }, required });

const reading = (properties, windowed) => ({
  parameters: [
    ...(windowed ? windowOf(['startDateTime', 'endDateTime']) : []),
    ...parametersOf('query', { properties }),
    PREFER,
  ],
});

export function componentsOf(model) {
  const names = [...model.types.keys()];
  return { schemas: Object.fromEntries(names.map((name) => [name, structureOf(model, name)])) };
}

/** An abstract type takes the fields of all its kinds, and `@odata.type` says which is meant. */
function structureOf(model, name) {
  const { abstract, lineage } = model.types.get(name);
  const kinds = abstract
    ? [...model.types].filter(([, { base }]) => base === name).map(([kind]) => kind)
    : [];
  // All that `entity` has is the id, which the server gives.
  const members = [...lineage.toReversed(), ...kinds]
    .filter((type) => type !== 'entity')
    .flatMap((type) => [...(model.types.get(type)?.members ?? [])])
    .filter(([key, { navigation }]) => (navigation ? key === 'attachments' : !SET_BY_SERVER.test(key)));
  const properties = Object.fromEntries(members.map(([key, member]) => [key, schemaOf(model, member)]));
  if (kinds.length === 0) return objectSchema(properties);
  const kind = { ...STRING, enum: kinds.map((each) => `#microsoft.graph.${each}`) };
  return objectSchema({ '@odata.type': kind, ...properties }, ['@odata.type']);
}

function schemaOf(model, { type, many }) {
  if (many) return { type: 'array', items: schemaOf(model, { type }) };
  if (model.types.has(type)) return reference(type);
  return model.enums.has(type) ? { ...STRING, enum: model.enums.get(type) } : (PRIMITIVES[type] ?? STRING);
}
