// Writes providers/operations/ID.json. It holds facts only, and none of the vendor's sentences.
import { mkdirSync, writeFileSync } from 'node:fs';
import { splitEndpoint } from '#contracts/endpoint';
import { OperationReader } from '#openapi/document/operation-reader';
import { References } from '#openapi/document/references';
import { summaryOf } from './summary.mjs';
import { trim } from './trim.mjs';

const FOLDER = new URL('../../providers/operations/', import.meta.url);
/** The reader cuts all fields alike, so it is given room, and `trim` cuts only the large ones. */
const ROOM = 1_000_000;

/**
 * `described` pairs an endpoint's key with its operation. That has `describe()`, which gives an OpenAPI `definition`, the
 * `document` that its references point into, and as needed its path `item` and the `method` to send.
 */
export async function writeOperations(provider, described) {
  const readers = new Map();
  const lines = [];
  for (const [key, { name, tags = [], host, describe }] of described) {
    const { document = {}, definition, item = {}, method } = describe();
    if (!readers.has(document))
      readers.set(document, new OperationReader(document, await References.of(document)));
    const { methods, path } = splitEndpoint(key);
    const { accept, parameters, body } = readers
      .get(document)
      .read(
        { method: method ?? methods[0], path, definition, item },
        { withoutProse: true, maxBytes: ROOM, suppliedHeaders: Object.keys(provider.headers ?? {}) },
      );
    const operation = {
      summary: summaryOf(name),
      tags: tags.length > 0 ? tags : undefined,
      method,
      host: provider.hosts.slice(1).find((other) => other === host),
      accept: accept === 'application/json' ? undefined : accept,
      ...trim(
        JSON.parse(JSON.stringify({ parameters: parameters?.map(withoutDefaults), body }, withoutText)),
      ),
    };
    lines.push(`${JSON.stringify(key)}:${JSON.stringify(operation)}`);
  }
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(new URL(`${provider.id}.json`, FOLDER), `{\n${lines.join(',\n')}\n}\n`);
}

function withoutDefaults({ style, explode, ...parameter }) {
  const usual = parameter.in === 'query' ? 'form' : 'simple';
  const isUsual = (style ?? usual) === usual && (explode ?? usual === 'form') === (usual === 'form');
  return isUsual ? parameter : { ...parameter, style, explode };
}

/** A default with a space in it is a sentence or an example. */
const withoutText = (key, value) =>
  key === 'default' && typeof value === 'string' && /\s/.test(value) ? undefined : value;
