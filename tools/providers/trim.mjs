import { MAX_SCHEMA_BYTES } from '#openapi/document/operation-reader';

/** A longer list is one of currencies, countries or the like, which a model knows. */
const MAX_CHOICES = 40;

const sizeOf = (value) => JSON.stringify(value).length;
const fieldsOf = ({ properties = {}, additionalProperties }) =>
  [...Object.values(properties), additionalProperties].filter(Boolean);

/**
 * Makes the largest argument or field of the body looser until all fit. So a payment keeps its line items in full, and
 * loses the options of a hundred payment methods.
 */
export function trim(operation) {
  const { parameters = [], body = { schema: {} } } = operation;
  const roots = [body.schema, ...(body.schema.anyOf ?? [])];
  const fields = new Set([
    ...parameters.map(({ schema }) => schema),
    ...roots.flatMap(({ properties = {}, items = [] }) => [...Object.values(properties), items].flat()),
  ]);
  while (sizeOf(operation) > MAX_SCHEMA_BYTES && fields.size > 0) {
    const [[largest]] = [...fields]
      .map((field) => [field, sizeOf(field)])
      .sort((one, other) => other[1] - one[1]);
    if (!loosen(largest)) fields.delete(largest);
  }
  return operation;
}

/** Takes out the long lists of choices, or else the fields of the largest of the deepest objects. It says whether there was any. */
function loosen(schema) {
  const parts = partsOf(schema, 0);
  const long = parts.filter(([part]) => part.enum?.length > MAX_CHOICES);
  for (const [part] of long) delete part.enum;
  if (long.length > 0) return true;
  // One large part, such as a filter's nested filters, goes before the detail of all the others.
  const size = sizeOf(schema);
  const [large] = parts
    .filter(([, level]) => level === 0)
    .flatMap(([part]) => fieldsOf(part))
    .map((field) => [field, sizeOf(field)])
    .filter(([, own]) => own > size / 5)
    .sort((one, other) => other[1] - one[1]);
  if (large && loosen(large[0])) return true;
  const objects = parts.filter(([part]) => part.properties || part.additionalProperties);
  const deepest = Math.max(...objects.map(([, level]) => level));
  const sized = objects.filter(([, level]) => level === deepest).map(([part]) => [part, sizeOf(part)]);
  const most = Math.max(...sized.map(([, own]) => own));
  for (const [part] of sized.filter(([, own]) => own > most * 0.7))
    for (const keyword of ['properties', 'required', 'additionalProperties']) delete part[keyword];
  // Choices that differed only in their fields are now the same.
  for (const [part] of parts.toReversed())
    if (part.anyOf)
      part.anyOf = [...new Map(part.anyOf.map((each) => [JSON.stringify(each), each])).values()];
  return objects.length > 0;
}

function partsOf(schema, level) {
  const { anyOf = [], items } = schema;
  return [
    [schema, level],
    ...[...anyOf, items].filter(Boolean).flatMap((part) => partsOf(part, level)),
    ...fieldsOf(schema).flatMap((part) => partsOf(part, level + 1)),
  ];
}
