// What the formats build OpenAPI operations from.
export const JSON_TYPE = 'application/json';
export const FORM = 'application/x-www-form-urlencoded';
export const MULTIPART = 'multipart/form-data';

export const STRING = { type: 'string' };
export const BYTES = { type: 'string', format: 'binary' };

export const reference = (name) => ({ $ref: `#/components/schemas/${name}` });

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

export const objectSchema = (properties, required = []) => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});

/** The part of an object's schema whose names pass the test. */
export const partOf = ({ properties = {}, required = [] }, test) =>
  objectSchema(
    Object.fromEntries(Object.entries(properties).filter(([name]) => test(name))),
    required.filter(test),
  );

const isStructured = ({ type, anyOf, $ref }) =>
  Boolean($ref) || type === 'object' || type === 'array' || Boolean(anyOf?.some(isStructured));

/** A parameter for each property. `structured` says how those that are lists or objects are written. */
export const parametersOf = (place, { properties = {}, required = [] }, structured) =>
  Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
    ...(isStructured(schema) && structured),
  }));

/** A body of these properties, if there are any. */
export function bodyOf(type, schema, structured) {
  if (Object.keys(schema.properties).length === 0) return undefined;
  const fields = structured && Object.entries(schema.properties).filter(([, field]) => isStructured(field));
  const encoding = fields && Object.fromEntries(fields.map(([name]) => [name, structured]));
  return { required: Boolean(schema.required), content: { [type]: { schema, encoding } } };
}
