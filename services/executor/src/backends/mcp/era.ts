import { MODERN_REVISION } from '#contracts/mcp/protocol';
import { type Call, followedTask, PLAIN_CLIENT, SUBSCRIBE } from '../../calls/call.js';
import type { CatalogueHead } from '../../catalogues/indexed-catalogue.js';
import { canBeAsked } from '../../translation/capabilities.js';

/** An upstream that has both eras is spoken to in its client's, since it may do there what no translation can. */
export function eraFor(call: Call): CatalogueHead {
  const { catalogue, client, target } = call;
  const { legacy } = catalogue;
  if (!legacy) return catalogue;
  const followed = followedTask(call);
  if (followed) return followed.isModern ? catalogue : legacy.head;
  if (target.kind === 'tool' && legacy.ownTools.has(target.name)) return legacy.head;
  if (target.kind === 'tool' && legacy.missingTools.has(target.name)) return catalogue;
  // A platform has no era, and 2026 spares it a session.
  if (client.revision === MODERN_REVISION || client === PLAIN_CLIENT) return catalogue;
  // Without a session a server forgets what its client can do and has subscribed to, so it could ask and tell nothing.
  const needsSession = canBeAsked(client.capabilities) || call.method === SUBSCRIBE;
  return legacy.head.protocol.stateful || !needsSession ? legacy.head : catalogue;
}
