// Slack's OpenAPI description stopped in 2021, so it only supplies the methods that Slack's SDK no longer has.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { openApiOperations } from './openapi.mjs';
import { bodyOf, BYTES, FORM, mapValues, MULTIPART, objectSchema, partOf } from './parts.mjs';
import { TypeReader } from './typescript.mjs';

/** Each file is dist/methods.js of the SDK, or the description. The first to have a method counts. */
export function slackOperations(files) {
  const methods = files.flatMap((file) =>
    file.endsWith('.json') ? describedMethods(file) : sdkMethods(file),
  );
  return [...Map.groupBy(methods, ({ name }) => name).values()].map(([{ name, document, fields }]) => ({
    // Slack takes arguments by GET and by POST, so the HTTP method says nothing about the effect.
    method: 'GET,POST',
    path: `/api/${name}`,
    name,
    tags: [name.split('.')[0]],
    describe: () => ({ method: 'POST', document, definition: { requestBody: formOf(fields()) } }),
  }));
}

/** Every method takes a form, in which a list or an object is JSON text. Only some take JSON. */
function formOf(fields) {
  const isFile = (name) =>
    [fields.properties[name], ...(fields.properties[name].anyOf ?? [])].includes(BYTES);
  const schema = partOf(fields, (name) => name !== 'token');
  schema.properties = mapValues(schema.properties, (field, name) => (isFile(name) ? BYTES : field));
  const type = Object.keys(schema.properties).some(isFile) ? MULTIPART : FORM;
  return bodyOf(type, schema, { contentType: 'application/json' });
}

function sdkMethods(file) {
  const declarations = file.replace(/\.js$/, '.d.ts');
  const types = new TypeReader([declarations]);
  const { checker, document } = types;
  const client = checker.getTypeAtLocation(types.find(declarations, ts.isClassDeclaration)[0]);
  return [...readFileSync(file, 'utf8').matchAll(/bindApiCall\w*\(this, '([\w.]+)'/g)].map(([, name]) => ({
    name,
    document,
    fields() {
      const method = name
        .split('.')
        .reduce((type, step) => checker.getTypeOfSymbol(type.getProperty(step)), client);
      return types.argumentsOf(method.aliasTypeArguments[0]);
    },
  }));
}

function describedMethods(file) {
  return openApiOperations([file]).map(({ path, definition: { parameters = [] } }) => ({
    name: path.replace('/api/', ''),
    fields: () =>
      objectSchema(
        Object.fromEntries(parameters.map(({ name, type }) => [name, { type }])),
        parameters.filter(({ required }) => required).map(({ name }) => name),
      ),
  }));
}
