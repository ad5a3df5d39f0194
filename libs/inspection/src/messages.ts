import { type JsonObject, objectOf } from '#contracts/json';
import { writeJson } from '#contracts/json-text';
import { joinBytes } from '#contracts/large-json/join-json';
import type { Outline } from '#contracts/large-json/outline';
import { readJson } from '#contracts/large-json/read-json';
import { JsonContent } from './content/json.js';
import type { Inspector } from './inspector.js';

/** Inspects a value whose large parts may be unparsed. It returns the same value if nothing was redacted. */
export async function inspectValue<Value>(
  inspector: Inspector,
  value: Value,
  root: string,
  outline: Outline,
): Promise<Value> {
  const redacted = await inspector.read(new JsonContent(await joinBytes(writeJson(value)), { step: root }));
  return redacted ? ((await readJson(redacted, outline)) as Value) : value;
}

/** The params or the result of an MCP message, but for its tokens: no model reads those, and they must come back whole. */
export async function inspectMessage(
  inspector: Inspector,
  message: JsonObject,
  root: string,
  outline: Outline,
): Promise<JsonObject> {
  const { requestState, progressToken, _meta, ...members } = message;
  const { progressToken: token, traceparent, ...meta } = objectOf(_meta);
  const hasTokens = token !== undefined || traceparent !== undefined;
  const shown = { ...members, _meta: hasTokens ? meta : _meta };
  const passed: JsonObject = await inspectValue(inspector, shown, root, outline);
  if (passed === shown) return message;
  const tokens = hasTokens && { _meta: { ...objectOf(passed._meta), progressToken: token, traceparent } };
  return { ...passed, ...tokens, requestState, progressToken };
}
