// The generated endpoint definitions of Notion's SDK.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import ts from 'typescript';
import { bodyOf, BYTES, JSON_TYPE, MULTIPART, objectSchema, parametersOf, partOf } from './parts.mjs';
import { TypeReader } from './typescript.mjs';

const ENDPOINT = /^export const (\w+) = \{\s+method: "(\w+)",([^`]*)`([^`]+)`/gm;

export function notionOperations(files) {
  const types = new TypeReader(files);
  return files.flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(ENDPOINT)].map(([, name, method, lists, path]) => ({
      method: method.toUpperCase(),
      path: `/v1/${path.replaceAll('${p.', '{')}`,
      name,
      tags: [basename(file, '.ts')],
      describe() {
        const alias = types
          .find(file, ts.isTypeAliasDeclaration)
          .find((each) => each.name.text.toLowerCase() === `${name}Parameters`.toLowerCase());
        const schema = types.argumentsOf(types.checker.getTypeAtLocation(alias));
        return { document: types.document, definition: definitionOf(schema, lists) };
      },
    })),
  );
}

/** The SDK takes all arguments in one object, and has a list of names for each place. */
function definitionOf(schema, lists) {
  const partIn = (place) => {
    const [list = ''] = new RegExp(`${place}Params: \\[[^\\]]*`).exec(lists) ?? [];
    return partOf(schema, (name) => list.includes(`"${name}"`));
  };
  const form = partIn('formData');
  return {
    parameters: parametersOf('query', partIn('query')),
    requestBody: form.properties.file
      ? bodyOf(MULTIPART, objectSchema({ ...form.properties, file: BYTES }, form.required))
      : bodyOf(JSON_TYPE, partIn('body')),
  };
}
