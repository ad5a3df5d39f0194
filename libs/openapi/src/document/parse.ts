import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { badDocument } from './faults.js';

/** For a document and all that it refers to together. */
export const MAX_DOCUMENT_BYTES = 40 * 1024 * 1024;
/** Each takes about 100 bytes while it is parsed, though it may be written in two. */
export const MAX_VALUES = 4_000_000;

/** The core schema has no dates, so `2024-01-01` stays a string. */
const schema = CORE_SCHEMA.withTags(mergeTag);

/** An alias gives the same object again and is not expanded, so what reads the result must bound its own walk. */
export function parseDocument(given: string | Uint8Array): unknown {
  const text = typeof given === 'string' ? given.replace(/^\ufeff/, '') : decoded(given);
  if (text.length > MAX_DOCUMENT_BYTES) throw badDocument(`it is larger than ${MAX_DOCUMENT_BYTES} bytes`);
  if (/^\s*<(!doctype html|html|!--)/i.test(text))
    throw badDocument('it is a web page. Give the JSON or YAML that the page shows, often at /openapi.json');
  if (/^https?:\/\/\S{1,2000}\s?$/i.test(text)) throw badDocument('it is an address. Give that as url');
  if (/^\s*\{/.test(text)) {
    checkCount(text, /[,[{]/g);
    try {
      return JSON.parse(text);
    } catch {
      // YAML takes comments and trailing commas, and says where a fault is.
    }
  }
  checkCount(text, /[,[{]|\r\n?|\n|[-?] /g);
  try {
    // With `json`, the last of two equal keys wins, as it does in JSON.
    return load(text, { schema, json: true, maxDepth: 200, maxTotalMergeKeys: 1_000_000 });
  } catch (error) {
    throw badDocument(
      `it is not JSON or YAML (${(error as Error).message.split('\n', 1)[0]!.slice(0, 200)})`,
    );
  }
}

/** Windows PowerShell saves a download as UTF-16. */
function decoded(bytes: Uint8Array): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
}

function checkCount(text: string, separator: RegExp): void {
  for (let count = 0; separator.test(text);)
    if (++count > MAX_VALUES) throw badDocument(`it has more than ${MAX_VALUES} values`);
}
