// The resources of stripe-node, which Stripe generates from its OpenAPI description.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { bodyOf, FORM, JSON_TYPE, MULTIPART, objectSchema, parametersOf, STRING } from './parts.mjs';
import { TypeReader } from './typescript.mjs';

const REQUEST = /this\._makeRequest\(\s*'(\w+)',\s*['`]([^'`]+)/g;
const NESTED = { style: 'deepObject', explode: true };

export function stripeOperations(files) {
  const types = new TypeReader(files);
  const [, version] = /'(.*)'/.exec(readFileSync(files[0].replace(/resources\/.*/, 'apiVersion.ts'), 'utf8'));
  return files.flatMap((file) => {
    const parts = /resources\/(.*)\.ts$/.exec(file)[1].split('/');
    const resource = parts.map((part) => part[0].toLowerCase() + part.slice(1));
    return types.find(file, ts.isMethodDeclaration).flatMap((call) =>
      [...call.getText().matchAll(REQUEST)].map(([, method, path]) => ({
        method,
        path: path.replace(/\$\{encodeURIComponent\(\s*(\w+)\s*\)\}/g, '{$1}'),
        name: [...resource, call.name.text].join('.'),
        host: call.getText().includes("apiBase: 'files'") ? 'files.stripe.com' : undefined,
        tags: [resource.find((part) => part !== 'v2')],
        describe: () => ({
          document: types.document,
          definition: definitionOf(types, call, method, path.startsWith('/v2/') && version),
        }),
      })),
    );
  });
}

/** Only version 2 takes JSON, and it refuses a request that does not name a release. */
function definitionOf(types, call, method, release) {
  const params = call.parameters.find(({ name }) => name.text === 'params');
  const schema = params ? types.argumentsOf(types.checker.getTypeAtLocation(params)) : objectSchema({});
  const headers = parametersOf('header', {
    properties: {
      'Stripe-Account': STRING,
      ...(method === 'POST' && { 'Idempotency-Key': STRING }),
      ...(release && { 'Stripe-Version': { ...STRING, default: release } }),
    },
    required: ['Stripe-Version'],
  });
  if (method !== 'POST') return { parameters: [...parametersOf('query', schema, NESTED), ...headers] };
  const form = call.getText().includes(MULTIPART) ? MULTIPART : FORM;
  return {
    parameters: headers,
    requestBody: release ? bodyOf(JSON_TYPE, schema) : bodyOf(form, schema, NESTED),
  };
}
