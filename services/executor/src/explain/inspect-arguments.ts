import type { Finding } from '#contracts/inspections';
import type { JsonObject } from '#contracts/json';
import type { Inspection } from '#contracts/state';
import { Inspector } from '#inspection/inspector';
import { inspectValue } from '#inspection/messages';
import { localSearch } from '#inspection/search';
import { mergeFindings, Tally } from '#inspection/tally';
import { argumentsOutline } from '../calls/outlines.js';

/** The arguments that somebody has asked about, as the decision would get them. No outside service sees them. */
export async function inspectArguments(
  inspections: Inspection[],
  given: JsonObject | undefined,
): Promise<{ args?: JsonObject; findings?: Finding[] }> {
  if (!given || inspections.length === 0) return { args: given };
  const tally = new Tally();
  const args = await inspectValue(
    new Inspector(await localSearch(inspections), tally),
    given,
    'arguments',
    argumentsOutline,
  );
  return { args, findings: mergeFindings(tally.findings) };
}
