import { readFileSync } from 'node:fs';
import { JSON_TYPE, mapValues, reference, STRING } from './parts.mjs';

/** The operations of Google discovery documents, named by method id, with their upload paths. */
export function discoveryOperations(files) {
  return files.flatMap((file) => {
    const document = JSON.parse(readFileSync(file, 'utf8'));
    const openApi = { components: { schemas: mapValues(document.schemas, schemaOf) } };
    return methodsOf(document).flatMap((definition) => operationsOf(definition, document, openApi));
  });
}

function methodsOf({ methods = {}, resources = {} }) {
  return [...Object.values(methods), ...Object.values(resources).flatMap(methodsOf)];
}

function operationsOf(definition, { servicePath, schemas }, document) {
  const { id: name, httpMethod: method, path, flatPath = path, parameters, mediaUpload } = definition;
  // `flatPath` spells out a resource name such as spaces/*/messages/*, but makes one segment of a free-form one.
  const freeForm = Object.values(parameters ?? {}).some(({ pattern }) => pattern === '^.*$');
  const template = freeForm ? path : flatPath;
  const uploads = Object.values(mediaUpload?.protocols ?? {}).map((protocol) =>
    protocol.path.replace(path, template),
  );
  const describe = () => ({
    document,
    definition: openApiOf(definition, schemas),
  });
  return [
    { method, path: `/${servicePath}${template}`, name, tags: [name.split('.').at(-2)], describe },
    // The content of a resumable upload follows by PUT, whatever method began it.
    ...uploads.flatMap((upload) => [method, 'PUT'].map((each) => ({ method: each, path: upload, name }))),
  ];
}

function openApiOf({ id, parameters = {}, request, response, supportsMediaDownload }, schemas) {
  // These two are the useful ones of the parameters that every method takes.
  const all = {
    ...parameters,
    ...(response && { fields: STRING }),
    ...(response && supportsMediaDownload && { alt: { ...STRING, enum: ['json', 'media'] } }),
  };
  const body = request && schemas[request.$ref];
  // Gmail also marks what the path already says, and choices for which it has a default.
  const required = Object.entries(body?.properties ?? {})
    .filter(([name, field]) => field.annotations?.required?.includes(id) && !field.enum && !parameters[name])
    .map(([name]) => name);
  return {
    parameters: Object.entries(all).map(([name, parameter]) => ({
      name,
      in: parameter.location ?? 'query',
      required: parameter.required,
      schema: parameter.repeated ? { type: 'array', items: schemaOf(parameter) } : schemaOf(parameter),
    })),
    requestBody: body && {
      required: required.length > 0,
      content: { [JSON_TYPE]: { schema: { ...schemaOf(body), required } } },
    },
  };
}

const FORMATS = { byte: 'base64url', date: 'date', 'date-time': 'date-time', 'google-datetime': 'date-time' };

function schemaOf(given) {
  const { $ref, type, format, readOnly, properties, items, additionalProperties } = given;
  if ($ref) return readOnly ? { readOnly } : reference($ref);
  // Defaults and bounds are text, whatever the type.
  const typed = (text) => (text === undefined || type === 'string' ? text : JSON.parse(text));
  const schema = {
    type: type === 'any' ? undefined : type,
    format: FORMATS[format],
    enum: given.enum,
    default: typed(given.default),
    ...(type !== 'string' && { minimum: typed(given.minimum), maximum: typed(given.maximum) }),
    readOnly,
    properties: properties && mapValues(properties, schemaOf),
    items: items && schemaOf(items),
    additionalProperties: additionalProperties && schemaOf(additionalProperties),
  };
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}
