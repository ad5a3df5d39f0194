import type { JsonObject } from '#contracts/json';
import type { Inspector } from '#inspection/inspector';
import { inspectMessage } from '#inspection/messages';
import { paramsOutline } from '../../calls/outlines.js';

/** Returns the same params if nothing was redacted. A tool's name is the upstream's own, and needs no look. */
export async function inspectParams(inspector: Inspector, params: JsonObject): Promise<JsonObject> {
  const { name, uri, ref, inputResponses, ...rest } = params;
  const parts: [Inspector, JsonObject][] = [[inspector, rest]];
  // Redacted, these would name something else.
  if ((uri ?? ref) !== undefined) parts.push([inspector.blocking('redact'), { uri, ref }]);
  // They come once the call is under way, when no person can be asked.
  if (inputResponses !== undefined) parts.push([inspector.blocking('review'), { inputResponses }]);

  let passed = params;
  for (const [each, part] of parts) {
    const redacted = await inspectMessage(each, part, '', paramsOutline);
    if (redacted === part) continue;
    const others = Object.entries(passed).filter(([member]) => !(member in part));
    passed = { ...redacted, ...Object.fromEntries(others) };
  }
  return passed;
}
